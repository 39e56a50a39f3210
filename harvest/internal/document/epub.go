package document

import (
	"cmp"
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"git-docmancer/tree/library"
)

// emptyElement is XML's <title/>, after which an HTML parser would wait for the end of the title for ever.
var emptyElement = pattern(`<(title|script|style|a|span|div|p)\b([^<>]*)/>`)

func readEPUB(in *input, a archive) error {
	var root string
	err := a.scan("META-INF/container.xml", scanner{start: func(name string, e element) {
		if name == "rootfile" {
			root = cmp.Or(root, e.get("full-path"))
		}
	}})
	if err != nil {
		return err
	}
	items, locked := map[string]string{}, map[string]bool{}
	var spine []string
	var contents string
	err = cmp.Or(
		a.scan(root, scanner{
			start: func(name string, e element) {
				switch {
				case name == "item" && (hasWord(e.get("properties"), "nav") || strings.Contains(e.get("media-type"), "dtbncx")):
					contents = resolve(root, e.get("href"))
				case name == "item" && strings.Contains(e.get("media-type"), "html"):
					items[e.get("id")] = resolve(root, e.get("href"))
				case name == "itemref":
					spine = append(spine, e.get("idref"))
				}
			},
			end: func(name, text string) {
				if name == "title" {
					in.Title = cmp.Or(in.Title, oneLine(text))
				}
			},
		}),
		a.scanIfThere("META-INF/encryption.xml", scanner{start: func(_ string, e element) { locked[resolve("", e.get("URI"))] = true }}),
	)
	titles := chapterTitles(a, contents)
	for i, id := range spine {
		chapter, found := items[id]
		if delete(items, id); found && locked[chapter] {
			return errors.New("is encrypted with DRM")
		} else if err = cmp.Or(err, in.err, in.ctx.Err()); found && err == nil {
			err = readChapter(in, a, chapter, cmp.Or(titles[chapter], "Part "+strconv.Itoa(i+1)))
		}
	}
	return err
}

// chapterTitles returns what a table of contents, of either edition, calls each file.
func chapterTitles(a archive, contents string) map[string]string {
	titles := map[string]string{}
	var title, file string
	note := func() {
		if file, _, _ := strings.Cut(resolve(contents, file), "#"); titles[file] == "" {
			titles[file] = title
		}
	}
	_ = a.scanIfThere(contents, scanner{ // a book reads well without
		start: func(name string, e element) {
			if file = cmp.Or(e.get("src"), e.get("href"), file); name == "content" {
				note()
			}
		},
		end: func(name, text string) {
			if title = cmp.Or(oneLine(text), title); name == "a" {
				note()
			}
		},
	})
	return titles
}

// readChapter gives one that has no heading a title.
func readChapter(in *input, a archive, name, title string) error {
	r, err := a.open(name, maxTextFile)
	if err != nil {
		return err
	}
	defer r.Close()
	data, err := io.ReadAll(r)
	if err != nil {
		return damaged(err)
	}
	p, err := parsePage(emptyElement().ReplaceAll(data, []byte("<$1$2></$1>")), "")
	if err == nil && p.clean() == nil { // a chapter may be only a picture
		if first(p.content, is(atom.H1, atom.H2, atom.H3)) == nil {
			in.open(library.Section{Level: 1, Heading: title})
		}
		in.addPage(p)
	}
	return err
}
