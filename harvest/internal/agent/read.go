package agent

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on a transcript. A record is a line of JSON, or a whole JSON document.
const (
	MaxRecordSize   = 32 << 20
	MaxDocumentSize = 128 << 20
	MaxRecordDepth  = 1000
)

// openRegular opens a file, but no pipe or device: reading one may never end.
func openRegular(path string, limit int64) (*os.File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("is not a regular file")
	case limit > 0 && info.Size() > limit:
		return nil, TooLarge(limit)
	}
	return os.Open(path)
}

// TooLarge is the error for a file above a limit.
func TooLarge(limit int64) error { return fmt.Errorf("is larger than %d MiB", limit>>20) }

// ReadFile reads a regular file of at most limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := openRegular(path, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// withText hands use the text of a file, which may be compressed.
func withText(path string, limit int64, use func(io.Reader) error) error {
	file, err := openRegular(path, limit)
	if err != nil {
		return err
	}
	defer file.Close()
	var raw io.Reader = bufio.NewReaderSize(file, 128<<10)
	if strings.HasSuffix(path, ".zst") {
		decoder, err := zstd.NewReader(raw, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxDocumentSize))
		if err != nil {
			return err
		}
		defer decoder.Close()
		raw = decoder
	}
	return use(transform.NewReader(raw, unicode.BOMOverride(encoding.Nop.NewDecoder())))
}

// Document returns a file that is one JSON object.
func Document(path string) (document gjson.Result, err error) {
	err = withText(path, MaxDocumentSize, func(text io.Reader) error {
		data, err := io.ReadAll(text)
		var valid bool
		if document, valid = parseRecord(data); err == nil && !valid {
			return errors.New("is not valid JSON, or is still being written")
		}
		return err
	})
	return document, err
}

func parseRecord(data []byte) (gjson.Result, bool) {
	if data = bytes.TrimSpace(data); len(data) == 0 || data[0] != '{' || isTooDeep(data) || !gjson.ValidBytes(data) {
		return gjson.Result{}, false
	}
	return gjson.ParseBytes(data), true
}

// isTooDeep guards the validator, which recurses.
func isTooDeep(data []byte) bool {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= MaxRecordDepth {
		return false
	}
	depth, quoted := 0, false
	for i := 0; i < len(data) && depth <= MaxRecordDepth; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '[' || c == '{'):
			depth++
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	return depth > MaxRecordDepth
}

var (
	castagnoli   = crc32.MakeTable(crc32.Castagnoli)
	errRewritten = errors.New("the source has been rewritten")
)

func digest(sum uint32) string { return strconv.FormatUint(uint64(sum), 16) }

// Lines calls visit for each record of a JSON Lines file that the session does
// not hold yet. If what was read before has changed, the session starts anew.
// visit must keep what it needs between calls in the Recorder.
func (r *Recorder) Lines(path string, visit func(record gjson.Result)) error {
	read := func(text io.Reader) error {
		sum := crc32.New(castagnoli)
		if _, err := io.CopyN(sum, text, r.Source.Offset); r.Source.Offset > 0 && (err != nil || digest(sum.Sum32()) != r.Source.Digest) {
			return errRewritten
		}
		return r.scan(bufio.NewReaderSize(text, 256<<10), sum.Sum32(), visit)
	}
	err := withText(path, 0, read)
	if errors.Is(err, errRewritten) {
		r.Restart()
		err = withText(path, 0, read)
	}
	return err
}

func (r *Recorder) scan(text *bufio.Reader, sum uint32, visit func(gjson.Result)) error {
	var line []byte
	var size int64
	for at := &r.Source; ; {
		part, err := text.ReadSlice('\n')
		sum, size = crc32.Update(sum, castagnoli, part), size+int64(len(part))
		if size <= MaxRecordSize {
			line = append(line, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		record, valid := parseRecord(line)
		valid = valid && size <= MaxRecordSize
		blank := len(bytes.TrimSpace(line)) == 0
		atEnd := errors.Is(err, io.EOF)
		if atEnd && !valid { // the agent may be writing it
			r.Unfinished = !blank
			return nil
		}
		if valid {
			visit(record)
		} else if !blank {
			r.Skip()
		}
		if at.Offset, at.Digest = at.Offset+size, digest(sum); atEnd {
			return nil
		}
		at.Lines++
		line, size = line[:0], 0
		if err := r.ctx.Err(); err != nil {
			return err
		}
	}
}
