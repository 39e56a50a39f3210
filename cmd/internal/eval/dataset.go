// Package eval measures recall on a data set, in a store that is thrown away.
package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"git-docmancer/tree"
	"git-docmancer/tree/evidence"
	"git-docmancer/tree/markdown"
)

// maxDataset is the size in bytes of the largest file.
const maxDataset = 128 << 20

// A Dataset is what memory holds, and the questions that it must answer.
type Dataset struct {
	memories []memory
	cases    []testCase
	baseline json.RawMessage
	gate     Gate
}

// A memory is a note, or with a session a turn of that.
type memory struct {
	ID        string   `json:"id"`
	Text      string   `json:"text"`
	Type      string   `json:"type"`
	Scope     string   `json:"scope"`
	Project   string   `json:"project_path"`
	Tags      []string `json:"tags"`
	Origin    string   `json:"origin"`
	Forgotten bool     `json:"forgotten"`

	Session string        `json:"session"`
	Role    evidence.Role `json:"role"`
	Time    time.Time     `json:"timestamp"`

	line int
}

type testCase struct {
	Feature string `json:"feature"`
	Query   string `json:"query"`
	Project string `json:"project_path"`
	Scope   string `json:"scope"`

	Contains []string `json:"expected_contains"` // any one of them
	Sessions []string `json:"expected_sessions"` // likewise
	Absent   []string `json:"expected_absent"`
	Once     bool     `json:"expected_once"` // whether a second right item is a fault
	Nothing  bool     `json:"expect_no_results"`
	Silence  bool     `json:"expect_no_delivery"`

	NeedsModel bool `json:"needs_model"`
}

// Load reads a file of JSON lines in the Python docmancer's format, or LoCoMo's.
func Load(path string) (*Dataset, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxDataset+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxDataset {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, maxDataset>>20)
	}
	text, err := markdown.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	d, err := parse(text)
	if err != nil {
		return nil, tree.Hint(fmt.Errorf("%s: %w", path, err), `"git docmancer eval -h" shows the format`)
	}
	return d, nil
}

func parse(text string) (d *Dataset, err error) {
	d = &Dataset{gate: Gate{MinTopOne: 0.85, MinHitAt3: 0.95, Strict: []string{"conflict-current", "forget", "scope-isolation"}}}
	if isLoCoMo(text) {
		err = d.readLoCoMo(text)
	} else {
		err = d.readLines(text)
	}
	if err == nil && len(d.cases) == 0 {
		err = errors.New("it has no cases")
	}
	return d, err
}

func (d *Dataset) readLines(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.TrimSpace(line) == "" {
			continue
		}
		if err := d.readLine([]byte(line), number); err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return nil
}

func (d *Dataset) readLine(line []byte, number int) error {
	var record struct {
		Kind string `json:"kind"`
	}
	if err := json.Unmarshal(line, &record); err != nil {
		return err
	}
	switch strings.ToLower(record.Kind) {
	case "metadata":
		return json.Unmarshal(line, &struct {
			Baseline *json.RawMessage `json:"baseline"`
			Gate     *Gate            `json:"gate"`
		}{&d.baseline, &d.gate})
	case "memory":
		m := memory{line: number}
		if err := json.Unmarshal(line, &m); err != nil {
			return err
		}
		if m.Project == "" && (m.Session != "" || m.Scope != "" && m.Scope != string(tree.GlobalScope)) {
			return errors.New("this memory needs a project_path")
		}
		d.memories = append(d.memories, m)
	case "case":
		var c testCase
		if err := json.Unmarshal(line, &c); err != nil {
			return err
		}
		if strings.TrimSpace(c.Query) == "" || len(c.Contains)+len(c.Sessions)+len(c.Absent) == 0 && !c.Nothing && !c.Silence {
			return errors.New("a case needs a query, and something that it expects")
		}
		d.cases = append(d.cases, c)
	default:
		return fmt.Errorf("the kind %q is none of memory, case and metadata", record.Kind)
	}
	return nil
}
