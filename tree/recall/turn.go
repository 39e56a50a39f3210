package recall

import (
	"fmt"
	"slices"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
)

// ReadTurn returns the whole turn that an address of evidence names.
func (r *Reader) ReadTurn(address string) (Item, error) {
	cited := tree.ParseCitation(address)
	exclusions, err := r.home.Exclusions(r.ctx)
	if err != nil {
		return Item{}, err
	}
	stamps, err := evidence.List(r.home)
	if err != nil {
		return Item{}, err
	}
	for key := range stamps {
		if !key.Is(cited.Agent, cited.Session) {
			continue
		}
		session, err := evidence.Read(r.home, key)
		if err != nil {
			return Item{}, fmt.Errorf("%s %w", tree.Tilde(key.Path(r.home)), err)
		}
		items := TurnItems(session, exclusions)
		if at := slices.IndexFunc(items, func(item Item) bool { return item.Provenance[0].Turn == cited.Turn }); at >= 0 {
			item := items[at]
			item.Excerpt, item.Project = item.Text, r.projectName(item.Project)
			return item, nil
		}
	}
	return Item{}, fmt.Errorf("no evidence has the address %s", address)
}
