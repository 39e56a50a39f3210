package web

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"path/filepath"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/harvest/collect"
	"git-docmancer/tree"
	"git-docmancer/tree/library"
)

func libraryOf(w *ops.Workspace) ops.Library {
	return ops.Library{Workspace: w, AllProjects: reach(w).AllProjects}
}

type shelves struct {
	Collections []library.Holding `json:"collections"`
	Uploads     string            `json:"uploads"` // the source of the one that the page may change
	MaxUpload   int               `json:"max_upload"`
}

func listLibrary(ctx context.Context, w *ops.Workspace, _ none) (shelves, error) {
	holdings, err := libraryOf(w).List(ctx)
	return shelves{holdings, libraryOf(w).Uploads(), ops.MaxUpload}, err
}

// called names a collection, an upload or a preset.
type called struct {
	Name string `json:"name"`
}

func contents(ctx context.Context, w *ops.Workspace, args called) (ops.Contents, error) {
	return libraryOf(w).Contents(ctx, args.Name)
}

func searchLibrary(ctx context.Context, w *ops.Workspace, query text) (library.Results, error) {
	const hits = 20
	return libraryOf(w).Search(ctx, library.Query{Text: query.Text, Limit: hits, Budget: hits * ops.DefaultDocsBudget})
}

type document struct {
	Address string `json:"address"`
	Whole   bool   `json:"whole,omitempty"`
}

type reading struct {
	library.Reading
	IsCode bool `json:"code"`
}

func readDocument(ctx context.Context, w *ops.Workspace, args document) (reading, error) {
	r, err := libraryOf(w).Read(ctx, args.Address, args.Whole)
	return reading{r, library.IsCode(r.Type)}, err
}

type source struct {
	Source string `json:"source"`
	Scope  string `json:"scope"`
}

func addCollection(ctx context.Context, w *ops.Workspace, args source) (collect.Report, error) {
	if !library.IsURL(args.Source) && !filepath.IsAbs(tree.Untilde(args.Source)) {
		args.Source = filepath.Join(w.Top(), args.Source)
	}
	return libraryOf(w).Add(ctx, library.Collection{Source: args.Source}, args.Scope)
}

func updateCollection(ctx context.Context, w *ops.Workspace, args called) ([]collect.Report, error) {
	return libraryOf(w).Update(ctx, args.Name)
}

func removeCollection(ctx context.Context, w *ops.Workspace, args called) (library.Collection, error) {
	return libraryOf(w).Remove(ctx, args.Name)
}

type renaming struct {
	From string `json:"from"`
	To   string `json:"to"`
}

func moveUpload(ctx context.Context, w *ops.Workspace, args renaming) (none, error) {
	return none{}, libraryOf(w).MoveUpload(ctx, args.From, args.To)
}

func deleteUpload(ctx context.Context, w *ops.Workspace, args called) (none, error) {
	return none{}, libraryOf(w).DeleteUpload(ctx, args.Name)
}

// upload takes the body as the file that the query's name is to have.
func (s *Server) upload(w http.ResponseWriter, r *http.Request) {
	var data []byte
	workspace, err := s.open(r)
	name := r.URL.Query().Get("name")
	if r.ContentLength > ops.MaxUpload {
		fail(w, http.StatusRequestEntityTooLarge, fmt.Errorf("%s is larger than %d MiB", name, ops.MaxUpload>>20))
		return
	}
	if err == nil {
		data, err = io.ReadAll(http.MaxBytesReader(w, r.Body, ops.MaxUpload))
	}
	if err == nil {
		err = libraryOf(workspace).Upload(context.WithoutCancel(r.Context()), name, data)
	}
	reply(w, none{}, err)
}
