// Package document reads files of many formats into outlines.
//
// An error says what is wrong with the file, and reads on from its name: "is encrypted".
package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"git-docmancer/tree/library"
)

// Limits, in bytes.
const (
	maxTextFile = 64 << 20
	maxCode     = 16 << 20
	maxFile     = 512 << 20
	maxExpanded = 1 << 30   // all the members of an archive
	maxMember   = 256 << 20 // one that is read
	maxText     = 64 << 20  // that one document yields
	maxImage    = 5 << 20
)

// Limits on what is in memory all at once, as a tree.
const (
	maxTags  = 2_000_000 // of HTML
	maxLines = 1_000_000 // of Markdown
)

// A Parser reads documents, from any number of goroutines.
type Parser struct {
	Cache string // a folder for the compiled PDF engine

	// Describe says what an image shows. Without it images are skipped.
	Describe func(ctx context.Context, image []byte) (string, error)

	pdf  pdfEngine
	once sync.Once
	room *semaphore.Weighted
}

// Close releases the PDF engine.
func (p *Parser) Close() { p.pdf.close() }

// An input is one file on its way into an outline.
type input struct {
	*Parser
	builder
	ctx       context.Context
	name      string
	mediaType string // with its parameters, if a server or a mail gave one
	data      []byte
	depth     int // of attachments
}

type format struct {
	name       string
	extensions string
	mediaTypes string
	maxSize    int64
	read       func(*input) error
}

func formats() []format {
	const office = "application/vnd.openxmlformats-officedocument."
	return []format{
		{"markdown", "md markdown mdx mdc", "text/markdown text/x-markdown", maxTextFile, fromText(readMarkdown)},
		{"rst", "rst rest", "text/x-rst", maxTextFile, fromText(readUnderlined)},
		{"text", "txt text adoc asciidoc", "text/plain", maxTextFile, fromText(readUnderlined)},
		{"html", "html htm xhtml", "text/html application/xhtml+xml", maxTextFile, readHTML},
		{"csv", "csv tsv", "text/csv text/tab-separated-values", maxTextFile, fromText(readCSV)},
		{"json", "json jsonc jsonl ndjson", "application/json", maxTextFile, fromText(readJSON)},
		{"rtf", "rtf", "application/rtf text/rtf", maxFile, readRTF},
		{"pdf", "pdf", "application/pdf", maxFile, readPDF},
		{"docx", "docx docm", office + "wordprocessingml.document", maxFile, fromArchive(readDOCX)},
		{"pptx", "pptx pptm", office + "presentationml.presentation", maxFile, fromArchive(readPPTX)},
		{"xlsx", "xlsx xlsm", office + "spreadsheetml.sheet", maxFile, fromArchive(readXLSX)},
		{"epub", "epub", "application/epub+zip", maxFile, fromArchive(readEPUB)},
		{"mail", "eml mbox", "message/rfc822 application/mbox", maxFile, readMail},
		{"mail", "pst", "", maxFile, readPST},
		{"image", "png jpg jpeg gif webp", "", maxImage, readImage},
		{"office", "doc xls ppt odt ods odp", "", maxFile, func(*input) error { return errOtherOffice }},
		{"go", "go", "", maxCode, fromText(readGo)},
		{"python", "py pyi", "", maxCode, fromText(python.read)},
		{"javascript", "js jsx mjs cjs", "", maxCode, fromText(script.read)},
		{"typescript", "ts tsx mts cts", "", maxCode, fromText(script.read)},
		{"java", "java", "", maxCode, fromText(braced.read)},
		{"csharp", "cs", "", maxCode, fromText(braced.read)},
		{"kotlin", "kt kts", "", maxCode, fromText(braced.read)},
		{"swift", "swift", "", maxCode, fromText(braced.read)},
		{"php", "php", "", maxCode, fromText(braced.read)},
		{"rust", "rs", "", maxCode, fromText(rust.read)},
		{"ruby", "rb", "", maxCode, fromText(ruby.read)},
		{"code", "c h cc cpp hpp sh bash sql proto graphql yaml yml toml tf", "", maxCode, fromText(readPlain)},
	}
}

var errOtherOffice = errors.New("is in an Office format that is not read; save it as DOCX, XLSX or PPTX")

func hasWord(list, word string) bool {
	return word != "" && slices.Contains(strings.Split(list, " "), word)
}

// formatOf goes by the media type, unless that says less than the name.
func formatOf(name, mediaType string) (format, bool) {
	name = strings.ToLower(path.Base(strings.ReplaceAll(name, `\`, "/")))
	extension := strings.TrimPrefix(path.Ext(name), ".")
	if hasWord("readme install changelog changes news contributing todo notes", name) {
		extension = "txt"
	} else if hasWord("llms.txt llms-full.txt", name) {
		extension = "md"
	}
	mediaType, _, _ = mime.ParseMediaType(mediaType)
	all := formats()
	byName := slices.IndexFunc(all, func(f format) bool { return hasWord(f.extensions, extension) })
	at := slices.IndexFunc(all, func(f format) bool { return hasWord(f.mediaTypes, mediaType) })
	if at < 0 || mediaType == "text/plain" && byName >= 0 {
		at = byName
	}
	return all[max(at, 0)], at >= 0
}

// Type returns the type of a file of a name and a media type, or "" if it is of no format that is known.
func Type(name, mediaType string) string {
	if f, known := formatOf(name, mediaType); known {
		return f.name
	}
	return ""
}

// readAs is formatOf, with text for what is not known.
func readAs(name, mediaType string) format {
	f, known := formatOf(name, mediaType)
	if !known {
		f, _ = formatOf("", "text/plain")
	}
	return f
}

func (f format) checkSize(size int64) error {
	if size > f.maxSize {
		return fmt.Errorf("is larger than %d MiB, the limit for its format; split it, or leave it out", f.maxSize>>20)
	}
	return nil
}

// ParseFile is Parse for what a file holds. A file takes the share of the parser's room that it has of
// its format's limit, and waits for that. So any number of them need no more memory than the largest.
func (p *Parser) ParseFile(ctx context.Context, file, name, mediaType string) (library.Outline, error) {
	const whole = 1 << 10
	p.once.Do(func() { p.room = semaphore.NewWeighted(whole) })
	info, err := os.Stat(file)
	if err != nil {
		return library.Outline{}, err
	}
	f := readAs(name, mediaType)
	if err := f.checkSize(info.Size()); err != nil {
		return library.Outline{}, err
	}
	share := whole * info.Size() / f.maxSize
	if err := p.room.Acquire(ctx, share); err != nil {
		return library.Outline{}, err
	}
	defer p.room.Release(share)
	data, err := os.ReadFile(file)
	if err != nil {
		return library.Outline{}, err
	}
	return p.Parse(ctx, name, mediaType, data)
}

// Parse returns the outline of a file. One of no known format is read as text.
func (p *Parser) Parse(ctx context.Context, name, mediaType string, data []byte) (library.Outline, error) {
	return (&input{Parser: p, ctx: ctx, name: name, mediaType: mediaType, data: data}).parse()
}

func (in *input) parse() (library.Outline, error) {
	f := readAs(in.name, in.mediaType)
	if len(bytes.TrimSpace(in.data)) == 0 {
		return library.Outline{}, errors.New("is empty")
	}
	if err := cmp.Or(f.checkSize(int64(len(in.data))), in.ctx.Err()); err != nil {
		return library.Outline{}, err
	}
	in.Type = f.name
	err := f.read(in)
	return in.outline(), cmp.Or(in.err, err)
}

// forNow is a cause for skipping that may pass though the file stays as it is.
type forNow struct{ error }

func (forNow) Is(target error) bool { return target == library.ErrForNow }

func readImage(in *input) error {
	if in.Describe == nil {
		return forNow{errors.New(`is an image, and no provider is set for vision; see "git docmancer providers"`)}
	}
	text, err := in.Describe(in.ctx, in.data)
	if err != nil {
		return forNow{fmt.Errorf("could not be described: %w", err)}
	}
	in.write(text)
	return nil
}
