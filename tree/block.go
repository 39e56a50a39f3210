package tree

import (
	"strings"

	"git-docmancer/tree/markdown"
)

// A Block is a marked part of an agent's file that we write, and that no harvest reads back.
type Block string

// The blocks.
const (
	TeamBlock   Block = "team"
	ExportBlock Block = "export"
)

// Start returns the line that opens the block.
func (b Block) Start() string { return "<!-- docmancer:" + string(b) + " -->" }

// End returns the line that closes it.
func (b Block) End() string { return "<!-- /docmancer:" + string(b) + " -->" }

// Cut returns what a file has before the block, inside it, and after it. Without one, all is before.
func (b Block) Cut(file string) (before, inside, after string, found bool) {
	before, rest, _ := strings.Cut(file, b.Start())
	if inside, after, found = strings.Cut(rest, b.End()); !found {
		return file, "", "", false
	}
	return before, inside, after, true
}

// Put returns a file with text, which has both marks, in the block's place or at its end. For "" the block goes. Its line ends stay.
func (b Block) Put(file, text string) string {
	gap := "\n"
	if strings.Contains(file, "\r\n") {
		gap, text = "\r\n", strings.ReplaceAll(text, "\n", "\r\n")
	}
	before, _, after, found := b.Cut(file)
	switch after = strings.TrimPrefix(after, gap); {
	case found && text == "":
		return strings.TrimSuffix(before, gap) + after
	case found:
		return before + text + after
	case text == "" || file == "":
		return file + text
	}
	return strings.TrimSuffix(file, gap) + gap + gap + text
}

// Bullet writes a note for a block, so that it can end none, and import no file.
func Bullet(title, text string) string {
	if title != "" && !Repeats(title, text) {
		text = "**" + title + ".** " + text
	}
	text = markdown.Inert(text)
	return strings.ReplaceAll("- "+strings.ReplaceAll(text, "\n", "\n  "), "\n  \n", "\n\n") + "\n"
}
