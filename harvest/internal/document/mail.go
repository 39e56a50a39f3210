package document

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/mail"
	"golang.org/x/net/html/charset"

	"git-docmancer/tree/library"
)

// The package's own table of character sets would slow every start.
var useCharsets = sync.OnceFunc(func() { message.CharsetReader = charset.NewReaderLabel })

// envelope starts each message of an mbox.
var envelope = pattern(`^From \S+ +.*\d\d:\d\d`)

// readMail reads one message, or an mbox of them. Of those, one that is damaged is left out.
func readMail(in *input) error {
	useCharsets()
	data := bytes.TrimLeft(in.data, "\ufeff\r\n")
	var last error
	start, offset := 0, 0
	add := func() {
		if offset > start {
			last = cmp.Or(in.ctx.Err(), in.addMessage(bytes.ReplaceAll(data[start:offset], []byte("\n>From "), []byte("\nFrom "))))
		}
	}
	for line := range bytes.Lines(data) {
		if bytes.HasPrefix(line, []byte("From ")) && bytes.HasPrefix(data, []byte("From ")) && envelope().Match(line) {
			if add(); in.err != nil || in.ctx.Err() != nil {
				return last
			}
			start = offset + len(line)
		}
		offset += len(line)
	}
	if add(); len(in.Sections) == 0 {
		return last
	}
	return in.ctx.Err()
}

func (in *input) addMessage(data []byte) error {
	r, err := mail.CreateReader(bytes.NewReader(data))
	if r == nil {
		return fmt.Errorf("is not readable as mail: %w", err)
	}
	subject, _ := r.Header.Subject()
	in.open(library.Section{Level: 1, Heading: cmp.Or(oneLine(subject), "(no subject)")})
	for _, key := range []string{"From", "To", "Cc"} {
		if value, _ := r.Header.Text(key); value != "" {
			in.write(key + ": " + oneLine(value) + "\n")
		}
	}
	if date, _ := r.Header.Date(); !date.IsZero() {
		in.write("Date: " + date.Format(time.DateOnly+" 15:04") + "\n")
	}
	in.write("\n")
	var plain, rich []byte
	var attachments []*input
	for {
		part, err := r.NextPart()
		if part == nil || err != nil && !message.IsUnknownCharset(err) {
			break
		}
		body, _ := io.ReadAll(part.Body) // what was read before any damage still counts
		header := mail.AttachmentHeader{Header: message.HeaderFromMap(map[string][]string{
			"Content-Type": {part.Header.Get("Content-Type")}, "Content-Disposition": {part.Header.Get("Content-Disposition")},
		})}
		mediaType, _, _ := header.ContentType()
		switch name, _ := header.Filename(); {
		case name != "" || mediaType == "message/rfc822":
			attachments = append(attachments, &input{Parser: in.Parser, ctx: in.ctx, name: cmp.Or(name, "message"), mediaType: mediaType, data: body, depth: in.depth + 1})
		case strings.HasSuffix(mediaType, "encrypted"):
			plain = []byte("(encrypted)")
		case mediaType == "text/html":
			rich = body
		case mediaType == "text/plain" || mediaType == "":
			plain = append(append(plain, body...), '\n')
		}
	}
	if text, err := decode(plain, ""); err == nil && strings.TrimSpace(text) != "" {
		in.paragraph(text)
	} else if rich != nil {
		in.nest(&input{Parser: in.Parser, ctx: in.ctx, mediaType: "text/html", data: rich})
	}
	for _, attachment := range attachments {
		in.open(library.Section{Level: 2, Heading: attachment.name})
		const maxDepth = 4
		if kind := Type(attachment.name, attachment.mediaType); kind != "" && kind != "image" && attachment.depth <= maxDepth {
			in.nest(attachment)
		}
	}
	return nil
}

// nest puts another document's sections within the current one.
func (in *input) nest(inner *input) {
	outline, err := inner.parse()
	if err != nil {
		in.paragraph("(It " + err.Error() + ".)")
		return
	}
	for _, s := range outline.Sections {
		in.open(library.Section{Level: s.Level + 2, Heading: s.Heading, Text: s.Text})
	}
}

// readPST has readpst write each folder of an Outlook file as an mbox.
func readPST(in *input) error {
	if _, err := exec.LookPath("readpst"); err != nil {
		return forNow{errors.New("needs readpst, which is in the package pst-utils or libpst")}
	}
	dir, err := os.MkdirTemp("", "docmancer-pst-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file, out := filepath.Join(dir, "mail.pst"), filepath.Join(dir, "out")
	if err := errors.Join(os.WriteFile(file, in.data, 0o600), os.Mkdir(out, 0o700)); err != nil {
		return err
	}
	if said, err := exec.CommandContext(in.ctx, "readpst", "-q", "-8", "-t", "e", "-o", out, file).CombinedOutput(); err != nil {
		return fmt.Errorf("is damaged (readpst: %s)", cmp.Or(oneLine(string(said)), err.Error()))
	}
	err = filepath.WalkDir(out, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if in.data, err = os.ReadFile(path); err != nil || len(in.data) == 0 {
			return err
		}
		return cmp.Or(readMail(in), in.err)
	})
	if err == nil && len(in.Sections) == 0 {
		return errors.New("holds no mail; calendars and contacts are not read")
	}
	return err
}
