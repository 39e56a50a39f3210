package document

import (
	"cmp"
	"errors"
	"io"
	"strings"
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
	err = cmp.Or(
		a.scan(root, scanner{
			start: func(name string, e element) {
				if name == "item" && strings.Contains(e.get("media-type"), "html") && !hasWord(e.get("properties"), "nav") {
					items[e.get("id")] = resolve(root, e.get("href"))
				} else if name == "itemref" {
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
	for _, id := range spine {
		chapter, found := items[id]
		if delete(items, id); found && locked[chapter] {
			return errors.New("is encrypted with DRM")
		} else if err = cmp.Or(err, in.err, in.ctx.Err()); found && err == nil {
			err = readChapter(in, a, chapter)
		}
	}
	return err
}

func readChapter(in *input, a archive, name string) error {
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
		in.addPage(p)
	}
	return err
}
