package document

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html/charset"
)

// An archive is a ZIP file of XML parts, as Office files and e-books are.
type archive map[string]*zip.File // by name in lower case

func fromArchive(read func(*input, archive) error) func(*input) error {
	return func(in *input) error {
		if bytes.HasPrefix(in.data, []byte("\xd0\xcf\x11\xe0")) { // the old container, which also wraps what is encrypted
			if bytes.Contains(in.data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00")) {
				return errEncrypted
			}
			return errOtherOffice
		}
		r, err := zip.NewReader(bytes.NewReader(in.data), int64(len(in.data)))
		if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
			return damaged(err)
		}
		a, total := archive{}, uint64(0)
		for _, f := range r.File { // package zip holds each member to the size that it declares
			if total += min(f.UncompressedSize64, maxExpanded+1); total > maxExpanded {
				return fmt.Errorf("expands to more than %d MiB", maxExpanded>>20)
			}
			if f.Flags&1 != 0 {
				return errEncrypted
			}
			a[strings.ToLower(f.Name)] = f
		}
		return read(in, a)
	}
}

var errEncrypted = errors.New("is encrypted; save a copy without the password")

func damaged(err error) error {
	return fmt.Errorf("is damaged (%s); open it and save it again", err.Error())
}

func (a archive) has(name string) bool { return a[strings.ToLower(name)] != nil }

func (a archive) open(name string, limit uint64) (io.ReadCloser, error) {
	f := a[strings.ToLower(name)]
	if f == nil {
		return nil, damaged(fmt.Errorf("%s: %w", name, fs.ErrNotExist))
	} else if f.UncompressedSize64 > limit {
		return nil, fmt.Errorf("has a part that expands to more than %d MiB", limit>>20)
	}
	r, err := f.Open()
	if err != nil {
		return nil, damaged(err)
	}
	return r, nil
}

// An element is the start of one, named without its namespace.
type element xml.StartElement

func (e element) get(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// reference returns the id of the relationship that an element refers to.
func (e element) reference() string {
	for _, a := range e.Attr {
		if a.Name.Local == "id" && a.Name.Space != "" {
			return a.Value
		}
	}
	return ""
}

// A scanner is called at the start and the end of each element of a part.
type scanner struct {
	start func(name string, e element)
	end   func(name, text string) // with the text since the last tag
}

// scan streams a part. Elements that only repeat others for older programs are left out.
func (a archive) scan(name string, s scanner) error {
	const maxDepth = 1000
	r, err := a.open(name, maxMember)
	if err != nil {
		return err
	}
	defer r.Close()
	decoder := xml.NewDecoder(r)
	decoder.CharsetReader = charset.NewReaderLabel
	var text []byte
	for depth, skipped := 0, 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return damaged(fmt.Errorf("%s: %w", name, err))
		}
		switch t := token.(type) {
		case xml.StartElement:
			if depth, text = depth+1, text[:0]; depth > maxDepth {
				return fmt.Errorf("nests its XML more than %d deep", maxDepth)
			} else if skipped > 0 || t.Name.Local == "Fallback" || t.Name.Local == "rPh" {
				skipped++
			} else if s.start != nil {
				s.start(t.Name.Local, element(t))
			}
		case xml.CharData:
			text = append(text, t...)
		case xml.EndElement:
			if skipped == 0 && s.end != nil {
				s.end(t.Name.Local, string(text))
			}
			depth, skipped, text = depth-1, max(skipped-1, 0), text[:0]
		}
	}
}

// scanIfThere is scan for a part that a file may lack.
func (a archive) scanIfThere(name string, s scanner) error {
	if !a.has(name) {
		return nil
	}
	return a.scan(name, s)
}

// relations returns the parts that one refers to, each by its id and by the last word of its type.
func (a archive) relations(part string) (map[string]string, error) {
	targets := map[string]string{}
	return targets, a.scanIfThere(path.Join(path.Dir(part), "_rels", strings.TrimSuffix(path.Base(part), ".")+".rels"), scanner{start: func(name string, e element) {
		if name == "Relationship" {
			targets[e.get("Id")] = resolve(part, e.get("Target"))
			targets[path.Base(e.get("Type"))] = targets[e.get("Id")]
		}
	}})
}

func resolve(from, target string) string {
	if unescaped, err := url.PathUnescape(target); err == nil {
		target = unescaped
	}
	if strings.HasPrefix(target, "/") {
		return target[1:]
	}
	return path.Join(path.Dir(from), target)
}

// office returns the main part of an Office file and what it refers to, and sets the title.
func (a archive) office(in *input) (main string, related map[string]string, err error) {
	roots, err := a.relations("")
	if main = roots["officeDocument"]; err != nil || main == "" {
		return "", nil, damaged(errors.New("it has no main part"))
	}
	_ = a.scanIfThere(roots["core-properties"], scanner{end: func(name, text string) { // it reads well without
		if name == "title" {
			in.Title = oneLine(text)
		}
	}})
	related, err = a.relations(main)
	return main, related, err
}
