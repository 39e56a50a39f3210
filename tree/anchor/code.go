package anchor

import (
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"git-docmancer/git"
)

// Files are the paths of a project.
type Files struct {
	paths  []string
	byName map[string][]string // files and folders, by their last part
}

// NewFiles takes the paths of files from the project's top.
func NewFiles(paths []string) *Files {
	f := &Files{paths, map[string][]string{}}
	folders := map[string]bool{".": true}
	for _, name := range paths {
		for ; !folders[name]; name = path.Dir(name) {
			f.byName[path.Base(name)] = append(f.byName[path.Base(name)], name)
			if folders[name] = true; name == "/" {
				break
			}
		}
	}
	return f
}

// Find returns the paths that a cited one may stand for in a text about a folder:
// the one that it leads to from there or from the top, or else all that end in it.
func (f *Files) Find(cited, folder string) []string {
	candidates := f.byName[path.Base(cited)]
	for _, exact := range []string{path.Join(folder, cited), path.Clean(cited)} {
		if slices.Contains(candidates, exact) {
			return []string{exact}
		}
	}
	if !strings.ContainsAny(cited, "./") { // a folder of that name may be anywhere
		return nil
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return !strings.HasSuffix(name, "/"+cited) })
}

// IsCode reports whether a file is one in which a symbol counts: no prose, and none of our own.
func IsCode(name string) bool {
	return !strings.HasPrefix(name, ".docmancer/") && !slices.Contains(
		[]string{".md", ".mdc", ".mdx", ".markdown", ".rst", ".txt", ".png", ".jpg", ".gif", ".svg", ".pdf", ".zip", ".lock", ".sum", ".snap", ".map", ".jsonl"},
		strings.ToLower(path.Ext(name)))
}

// Bounds on the search for symbols, in bytes. Past them a text has fewer anchors.
const (
	maxFile = 1 << 20
	maxCode = 256 << 20
)

// A Text is one to find the anchors of.
type Text struct{ Text, Folder string }

// Tie returns the anchors of texts: what they cite that a checkout has now. Outside a repository there are none.
func Tie(ctx context.Context, top string, texts ...Text) [][]string {
	anchors, cited, symbols := make([][]string, len(texts)), make([][]Citation, len(texts)), map[string]string{}
	for i, text := range texts {
		cited[i] = Cited(text.Text)
		for _, c := range cited[i] {
			symbols[c.Symbol] = ""
		}
	}
	if len(symbols) == 0 || top == "" {
		return anchors
	}
	tracked, untracked, _ := git.Guest(top).WorkFiles(ctx) // what git cannot list has no anchors
	files := NewFiles(append(tracked, untracked...))
	if delete(symbols, ""); len(symbols) > 0 {
		files.define(ctx, top, symbols)
	}
	for i, text := range texts {
		for _, c := range cited[i] {
			if c.Symbol != "" {
				c.Path = symbols[c.Symbol]
				if _, gives := c.Holds(read(top, c.Path)); !gives {
					c.Value = ""
				}
			} else if found := files.Find(c.Path, text.Folder); len(found) == 1 && exists(top, found[0]) {
				c.Path = found[0]
			} else {
				continue
			}
			if c.Path != "" && !strings.Contains(c.Path, "#") && !slices.Contains(anchors[i], c.String()) {
				anchors[i] = append(anchors[i], c.String())
			}
		}
	}
	return anchors
}

// Absent returns those of many symbols that no code among a checkout's files has. It reads them all, once.
func Absent(ctx context.Context, top string, paths, symbols []string) map[string]bool {
	files := map[string]string{}
	for _, symbol := range symbols {
		files[symbol] = ""
	}
	absent := map[string]bool{}
	if whole := (&Files{paths: paths}).define(ctx, top, files); whole {
		for symbol, file := range files {
			absent[symbol] = file == ""
		}
	}
	return absent
}

var declarers = []string{"func", "def", "class", "type", "const", "var", "let", "interface", "struct", "enum", "fn", "function", "trait", "#define", "val"}

// define finds for each symbol the file that declares it, or else the first that has it.
// It reports whether it has read all that it had to.
func (f *Files) define(ctx context.Context, top string, symbols map[string]string) bool {
	declared, total := map[string]bool{}, 0
	for _, name := range f.paths {
		if len(declared) == len(symbols) || total > maxCode || ctx.Err() != nil {
			return len(declared) == len(symbols)
		}
		if !IsCode(name) {
			continue
		}
		code := read(top, name)
		total += len(code)
		for at, identifier := range Identifiers(code) {
			if file, wanted := symbols[string(identifier)]; wanted && !declared[string(identifier)] {
				before, after := lineAt(code, at, at+len(identifier))
				words := append([]string{""}, strings.Fields(before)...)
				isDeclared := slices.Contains(declarers, words[len(words)-1]) || strings.HasPrefix(before, "func (") && strings.HasSuffix(before, ") ") ||
					len(words) == 1 && strings.HasPrefix(strings.TrimLeft(after, " "), "= ")
				if isDeclared {
					declared[string(identifier)] = true
				}
				if isDeclared || file == "" {
					symbols[string(identifier)] = name
				}
			}
		}
	}
	return true
}

// read returns a file of code, or nothing. It leaves the checkout by no link.
func read(top, name string) []byte {
	if info, err := os.Lstat(filepath.Join(top, name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil
	}
	file, err := os.OpenInRoot(top, name)
	if err != nil {
		return nil
	}
	defer file.Close()
	code, _ := io.ReadAll(file)
	return code
}

func exists(top, name string) bool {
	_, err := os.Lstat(filepath.Join(top, name))
	return err == nil
}

// Broken returns what a checkout no longer has of anchors, each with the cause. It runs git only for one that is not in its place.
func Broken(ctx context.Context, at git.Checkout, anchors []string) []string {
	var causes []string
	repo := git.Guest(at.Root)
	for _, anchor := range anchors[:min(len(anchors), maxCitations)] {
		c := Split(anchor)
		if at.Root == "" || !filepath.IsLocal(c.Path) {
			continue
		}
		present := exists(at.Root, c.Path)
		if !present && at.MayBeSparse() {
			if staged, _ := repo.IndexFiles(ctx, c.Path); slices.ContainsFunc(staged, func(file git.IndexFile) bool { return file.Absent }) {
				continue
			}
		}
		if c.Symbol == "" {
			if !present {
				causes = append(causes, c.Path+" is gone")
			}
			continue
		}
		switch symbol, value := c.Holds(read(at.Root, c.Path)); {
		case symbol && !value:
			causes = append(causes, c.Symbol+" is no longer "+c.Value+" in "+c.Path)
		case !symbol && len(Missing(ctx, repo, "--untracked", c.Symbol)) > 0:
			causes = append(causes, c.Symbol+" is gone from "+c.Path)
		}
	}
	return causes
}

// Missing returns those of the symbols that no code has. where is a commit, "--cached" or
// "--untracked". If git cannot tell, none is missing.
func Missing(ctx context.Context, repo *git.Repo, where string, symbols ...string) []string {
	found, err := repo.Words(ctx, where, symbols)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(symbols), func(symbol string) bool { return slices.ContainsFunc(found[symbol], IsCode) })
}

// Covers reports whether an anchor is in a file, or is it, or lies above or below it.
func Covers(anchor, name string) bool {
	at := Split(anchor).Path
	return at == name || strings.HasPrefix(name, at+"/") || strings.HasPrefix(at, name+"/")
}

// FolderOf returns the folder that a note is about, by the paths that it applies to, or "".
func FolderOf(appliesTo []string) string {
	if len(appliesTo) == 0 {
		return ""
	}
	folder, _ := doublestar.SplitPattern(appliesTo[0])
	return folder
}
