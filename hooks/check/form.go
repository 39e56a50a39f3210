package check

import (
	"bytes"
	"slices"
	"strings"

	"git-docmancer/tree"
	"git-docmancer/tree/redact"
)

// checkForm finds what blocks.
func (c *checker) checkForm() {
	notesChanged := false
	for _, d := range c.documents {
		switch {
		case !d.changed:
			continue
		case d.flaw != nil && d.isNote:
			c.report(FrontMatter, d, 0, "The note "+d.flaw.Error())
		case d.isNote:
			c.checkFront(d)
		}
		notesChanged = notesChanged || d.isNote
		c.checkLines(d)
	}
	if notesChanged {
		c.checkIDs()
	}
}

// checkLines looks at the lines that are new. What is committed already blocks nobody's unrelated change.
func (c *checker) checkLines(d *document) {
	var old []byte
	if d.old != "" {
		old, _ = c.objects.Read(d.old)
	}
	clean, secrets := redact.Text(d.text)
	kept := map[string]bool{}
	for line := range strings.Lines(clean) {
		kept[line] = true
	}
	number, opened, inSecret := 0, 0, false
	for line := range strings.Lines(d.text) {
		number++
		isSecret := secrets > 0 && !kept[line] && !bytes.Contains(old, []byte(strings.TrimSpace(line)))
		if isSecret && !inSecret {
			c.report(Secret, d, number, "This line holds a secret; take it out, and change the secret if it has been shared").Quote = ""
		}
		if inSecret = isSecret; strings.HasPrefix(line, "<<<<<<< ") {
			opened = number
		} else if strings.HasPrefix(line, ">>>>>>> ") && opened > 0 && !bytes.Contains(old, []byte(line)) &&
			strings.Count(strings.Join(strings.SplitN(d.text, "\n", opened)[:opened-1], "\n"), "```")%2 == 0 { // and no example of one
			c.report(ConflictMarker, d, opened, "A merge has left its markers here")
		}
	}
}

func (c *checker) checkFront(d *document) {
	note := d.note()
	if first, rest, _ := strings.Cut(strings.TrimLeft(d.text, " \t\n"), "\n"); strings.TrimSpace(first) == "---" && note.Body == d.text {
		if key, _, found := strings.Cut(rest, ":"); found && !strings.ContainsAny(strings.TrimSpace(key), " \n") {
			c.report(FrontMatter, d, 1, "The front matter is not closed by a line of ---, so it is read as text")
		}
		return
	}
	for key, allowed := range map[string][]string{
		"authority": {tree.Advisory, tree.Mandatory},
		"status":    {string(tree.Active), string(tree.Superseded), string(tree.Archived)},
	} {
		if value := strings.ToLower(note.Front.Get(key)); value != "" && !slices.Contains(allowed, value) {
			c.report(FrontMatter, d, d.lineOf(key+":"), "The "+key+" must be one of "+strings.Join(allowed, ", "))
		}
	}
	if id := note.Front.Get("memory_id"); id != "" && !tree.IsID(strings.ToLower(id)) {
		c.report(FrontMatter, d, d.lineOf("memory_id:"), "An id has 4 to 64 letters, digits, - and _")
	}
	for _, key := range note.Front.Repeated() {
		c.report(FrontMatter, d, d.lineOf(key+":"), "The key "+key+" is set twice")
	}
}

func (c *checker) checkIDs() {
	first := map[string]*document{}
	for _, d := range c.documents {
		if !d.isNote {
			continue
		}
		id := d.note().ID()
		switch other := first[id]; {
		case other == nil:
			first[id] = d
		case d.changed:
			c.report(DuplicateID, d, d.lineOf("memory_id:"), "The id is also that of "+other.path+"; remove it from the copy")
		case other.changed:
			c.report(DuplicateID, other, other.lineOf("memory_id:"), "The id is also that of "+d.path+"; remove it from the copy")
		}
	}
}
