package document

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"git-docmancer/tree/library"
)

// Limits on one PDF.
const (
	pdfTime      = 5 * time.Minute
	pdfMemory    = 2 << 30
	pdfKept      = 32 << 20 // of the file; PDFium keeps all that it has read, pictures too, until that is closed
	maxBookmarks = 50_000   // they may run in a circle
)

// A pdfEngine is PDFium in a WebAssembly sandbox that sees no file. Compiling it takes
// seconds, so that is done for the first PDF, and kept.
type pdfEngine struct {
	once sync.Once
	pool pdfium.Pool
	err  error
}

func (e *pdfEngine) start(cacheDir string) (pdfium.Pdfium, error) {
	e.once.Do(func() {
		const pageSize = 1 << 16
		config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithCloseOnContextDone(true).WithMemoryLimitPages(pdfMemory / pageSize)
		if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil { // it only saves time
			config = config.WithCompilationCache(cache)
		}
		e.pool, e.err = webassembly.Init(webassembly.Config{
			Context:  experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
			MaxTotal: -1, FSConfig: wazero.NewFSConfig(), RuntimeConfig: config, Stdout: io.Discard, Stderr: io.Discard,
		})
	})
	if e.err != nil {
		return nil, e.err
	}
	return e.pool.GetInstance(time.Minute)
}

func (e *pdfEngine) close() {
	if e.pool != nil {
		_ = e.pool.Close()
	}
}

type pdf struct {
	pdfium.Pdfium
	document  references.FPDF_DOCUMENT
	bookmarks []library.Section
	visited   int
}

func readPDF(in *input) error {
	engine, err := in.pdf.start(in.Cache)
	if err != nil {
		return forNow{fmt.Errorf("could not be read, since the PDF engine did not start: %w", err)}
	}
	ctx, cancel := context.WithTimeoutCause(in.ctx, pdfTime, fmt.Errorf("takes more than %v to read", pdfTime))
	defer cancel()
	stop := context.AfterFunc(ctx, func() { _ = engine.Kill() })
	err = (&pdf{Pdfium: engine}).read(in)
	if !stop() {
		return context.Cause(ctx)
	}
	_ = engine.Close()
	return err
}

// open opens the document, or opens it anew.
func (p *pdf) open(data []byte) error {
	if p.document != "" {
		if _, err := p.FPDF_CloseDocument(&requests.FPDF_CloseDocument{Document: p.document}); err != nil {
			return damaged(err)
		}
	}
	opened, err := p.OpenDocument(&requests.OpenDocument{FileReader: bytes.NewReader(data), FileReaderSize: int64(len(data))})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return errEncrypted
	} else if err != nil {
		return damaged(errors.New("it does not open as a PDF"))
	}
	p.document = opened.Document
	return nil
}

func (p *pdf) read(in *input) error {
	if err := p.open(in.data); err != nil {
		return err
	}
	if title, err := p.FPDF_GetMetaText(&requests.FPDF_GetMetaText{Document: p.document, Tag: "Title"}); err == nil {
		in.Title = oneLine(title.Value)
	}
	count, err := p.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: p.document})
	if err != nil {
		return damaged(err)
	}
	p.readBookmarks(nil, 1)
	slices.SortStableFunc(p.bookmarks, func(a, b library.Section) int { return cmp.Compare(a.Page, b.Page) })
	pages, size := make([]string, count.PageCount), 0
	stride := 1 + len(pages)/(1+len(in.data)/pdfKept)
	for i := range pages {
		if i > 0 && i%stride == 0 {
			if err := p.open(in.data); err != nil {
				return err
			}
		}
		text, err := p.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: p.document, Index: i}}})
		if err != nil {
			return damaged(fmt.Errorf("page %d: %w", i+1, err))
		}
		// PDFium marks a word that was broken at the end of a line.
		pages[i] = strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x02", "", "\ufffe", "", "\x00", "").Replace(text.Text))
		if size += len(pages[i]); size > maxText {
			break
		}
	}
	if size == 0 {
		return errors.New("has no text, only pictures; if it is a scan, run OCR on it first")
	}
	dropRunningLines(pages)
	in.addPages(pages, p.bookmarks)
	return nil
}

// readBookmarks adds those below one. A document is still read without those that fail.
func (p *pdf) readBookmarks(parent *references.FPDF_BOOKMARK, level int) {
	const maxDepth = 16
	child, err := p.FPDFBookmark_GetFirstChild(&requests.FPDFBookmark_GetFirstChild{Document: p.document, Bookmark: parent})
	if err != nil || level > maxDepth {
		return
	}
	for bookmark := child.Bookmark; bookmark != nil && p.visited < maxBookmarks; {
		p.visited++
		title, err := p.FPDFBookmark_GetTitle(&requests.FPDFBookmark_GetTitle{Bookmark: *bookmark})
		dest, destErr := p.FPDFBookmark_GetDest(&requests.FPDFBookmark_GetDest{Document: p.document, Bookmark: *bookmark})
		if err == nil && destErr == nil && dest.Dest != nil {
			if page, err := p.FPDFDest_GetDestPageIndex(&requests.FPDFDest_GetDestPageIndex{Document: p.document, Dest: *dest.Dest}); err == nil && page.Index >= 0 {
				p.bookmarks = append(p.bookmarks, library.Section{Level: level, Heading: oneLine(title.Title), Place: library.Place{Page: page.Index + 1}})
			}
		}
		p.readBookmarks(bookmark, level+1)
		next, err := p.FPDFBookmark_GetNextSibling(&requests.FPDFBookmark_GetNextSibling{Document: p.document, Bookmark: *bookmark})
		if err != nil {
			return
		}
		bookmark = next.Bookmark
	}
}
