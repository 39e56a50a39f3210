package draft

import (
	"encoding/json"
	"os"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// The ledger says what we have put where. Our entries are recognised without
// it; only then removal may leave an empty file or folder behind.
type ledger struct {
	Files   map[string]Record `json:"files"`
	Folders []string          `json:"folders,omitempty"` // those that we created
}

func ledgerPath(home tree.Home) string { return home.State("connected.json") }

func readLedger(home tree.Home) ledger {
	var l ledger
	if data, err := os.ReadFile(ledgerPath(home)); err != nil || json.Unmarshal(data, &l) != nil || l.Files == nil {
		return ledger{Files: map[string]Record{}}
	}
	return l
}

func (l *ledger) write(home tree.Home) error {
	data, err := json.MarshalIndent(l, "", "  ")
	if err != nil {
		return err
	}
	return git.WriteFile(ledgerPath(home), append(data, '\n'))
}
