package ops

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"git-docmancer/hooks/connect"
	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// A Finding is something in a posture that wants attention.
type Finding struct {
	Kind    string   `json:"kind"`
	Message string   `json:"message"`
	Command string   `json:"command"`       // that deals with it, or with the first of IDs
	IDs     []string `json:"ids,omitempty"` // of the notes or candidates
}

// staleAge is how long a note may go unchanged and unconfirmed before it is worth a look.
const staleAge = 90 * 24 * time.Hour

func (s survey) command(words ...string) string {
	if s.elsewhere {
		words = append(words, "--project", connect.Quote(s.w.Top()))
	}
	return "git docmancer " + strings.Join(words, " ")
}

func (s survey) findings(agents []AgentPosture) []Finding {
	findings := []Finding{}
	for _, a := range agents {
		if a.Lacks > 0 && !a.Connected && s.w.Allows(a.Agent) {
			findings = append(findings, Finding{
				Kind: "gap", Message: fmt.Sprintf("%s lacks %s, and is not connected", a.Agent, journal.Count(a.Lacks, "note")),
				Command: "git docmancer agent install " + a.Agent,
			})
		}
	}
	findings = append(append(findings, s.inSessions()...), s.inNotes()...)
	for _, file := range s.connector.Oversized(s.w.Root) {
		if s.isOurs(file.Path) && slices.ContainsFunc(agents, func(a AgentPosture) bool { return a.Agent == file.Agent }) {
			findings = append(findings, Finding{
				Kind: "over-limit", Message: fmt.Sprintf("%s has %s by %s", file.Path, file.Message, file.Agent),
				Command: "${EDITOR:-vi} " + connect.Quote(tree.Untilde(file.Path)),
			})
		}
	}
	return findings
}

// isOurs reports whether a file of an agent's bears on the project, and is not the memory of another.
func (s survey) isOurs(file string) bool {
	folder, _, isMemory := strings.Cut(file, "/memory/")
	return !isMemory || slices.ContainsFunc(s.notes, func(note recall.Item) bool {
		return slices.ContainsFunc(note.Files(), func(source string) bool { return strings.HasPrefix(source, folder+"/") })
	})
}

func (s survey) inSessions() (findings []Finding) {
	expiring := map[string]bool{}
	for _, digest := range s.digests {
		if len(digest.Remarks) > 0 {
			digest.Inspect()
			expiring[digest.ID] = digest.Expired || !digest.Expires.IsZero() && time.Until(digest.Expires) < Soon
		}
	}
	var all, expired, compacted []string
	for _, c := range s.candidates {
		if all = append(all, c.ID); expiring[c.Provenance[0].Session] {
			expired = append(expired, c.ID)
		} else if c.Compacted {
			compacted = append(compacted, c.ID)
		}
	}
	fate := "; the evidence keeps them"
	if s.w.Evidence != tree.KeepEvidence {
		fate = ", and the evidence goes with them"
	}
	for _, f := range []Finding{
		{Kind: "only-in-sessions", IDs: all, Message: "that may deserve a note, only in sessions"},
		{Kind: "expiring", IDs: expired, Message: "in sessions that their agent has deleted, or will within a week" + fate},
		{Kind: "compacted", IDs: compacted, Message: "from before a compaction, which even a resumed session may have lost"},
	} {
		if f.Message, f.Command = journal.Count(len(f.IDs), "passage")+" "+f.Message, s.command("candidates", "review"); len(f.IDs) > 0 {
			findings = append(findings, f)
		}
	}
	return findings
}

func (s survey) inNotes() (findings []Finding) {
	confirm := func(first recall.Item) string { return s.command("confirm", first.ShortID()) }
	for _, check := range []struct {
		kind, message string
		applies       func(recall.Item) bool
		command       func(first recall.Item) string
	}{
		{"conflict", "in dispute", func(note recall.Item) bool { return len(note.Conflicts) > 0 }, func(recall.Item) string { return s.command("conflicts") }},
		{"stale-anchor", "citing code that is gone or different", func(note recall.Item) bool { return len(note.Stale) > 0 }, func(recall.Item) string { return s.command("list", "--stale") }},
		{"lapsed", "on the state of work, unconfirmed for 30 days and no longer delivered", recall.Item.IsLapsed, confirm},
		{"stale-age", "unchanged and unconfirmed for 90 days", func(note recall.Item) bool {
			return !note.IsLapsed() && !note.RecordedAt.IsZero() && time.Since(note.RecordedAt) > staleAge
		}, confirm},
		{"trapped-preference", "about you, kept for this project alone", isPersonal, func(first recall.Item) string {
			return s.command("move", "--to", "global", first.ShortID(), tree.Folder("", first.Type, tree.IsPersonal(first.Text, ""))+"/")
		}},
	} {
		notes := slices.DeleteFunc(slices.Clone(s.notes), func(note recall.Item) bool { return !check.applies(note) })
		if len(notes) == 0 {
			continue
		}
		finding := Finding{Kind: check.kind, Message: journal.Count(len(notes), "note") + " " + check.message, Command: check.command(notes[0])}
		if finding.Message += ": " + notes[0].Title; len(notes) > 1 {
			finding.Message += ", …"
		}
		for _, note := range notes {
			finding.IDs = append(finding.IDs, note.ID)
		}
		findings = append(findings, finding)
	}
	return findings
}

// isPersonal reports whether a project's note says who the user is or what they like, and nothing that ties it there.
func isPersonal(note recall.Item) bool {
	words := strings.Fields(strings.ToLower(note.Text))
	isAboutUser := slices.ContainsFunc(words, func(word string) bool { return word == "i" || word == "me" || word == "my" || word == "user" })
	isTied := len(note.AppliesTo)+len(note.Anchors) > 0 || slices.ContainsFunc(words, func(word string) bool {
		return strings.HasPrefix(word, "project") || strings.HasPrefix(word, "repo") || strings.HasPrefix(word, "here")
	})
	return note.Scope == tree.ProjectScope && !isTied && (note.Type == tree.Preference && isAboutUser || tree.IsPersonal(note.Text, ""))
}
