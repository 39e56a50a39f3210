package site

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// A Copy is a folder that holds the pages of a site, so that they can be indexed again without the network.
type Copy string

// A Page is one of a Copy.
type Page struct {
	URL       string `json:"url"`
	Asked     string `json:"asked,omitempty"` // the address that redirected to it
	Hash      string `json:"sha256,omitempty"`
	MediaType string `json:"media_type,omitempty"`
	Validators
	Cause string `json:"cause,omitempty"` // why there is no body
}

const listName = "pages.json"

// Pages returns them in order of their discovery. A damaged list is an empty one, which the next crawl fills.
func (c Copy) Pages() (pages []Page) {
	if data, err := os.ReadFile(filepath.Join(string(c), listName)); err != nil || json.Unmarshal(data, &pages) != nil {
		return nil
	}
	return pages
}

// Path returns the file of a page's body.
func (c Copy) Path(p Page) string { return filepath.Join(string(c), filepath.Base(p.Hash)) }

func (c Copy) put(reply Reply) (Page, error) {
	sum := sha256.Sum256(reply.Body)
	p := Page{URL: reply.URL.String(), Hash: hex.EncodeToString(sum[:]), MediaType: reply.MediaType, Validators: reply.Validators}
	return p, git.WriteFile(c.Path(p), reply.Body)
}

// save makes pages the list, and deletes the bodies of all others.
func (c Copy) save(pages []Page) error {
	if err := git.WriteFile(filepath.Join(string(c), listName), tree.Record(pages)); err != nil {
		return err
	}
	entries, err := os.ReadDir(string(c))
	for _, entry := range entries {
		if entry.Name() != listName && !slices.ContainsFunc(pages, func(p Page) bool { return p.Hash == entry.Name() }) {
			_ = os.Remove(filepath.Join(string(c), entry.Name())) // the next crawl tries again
		}
	}
	return err
}
