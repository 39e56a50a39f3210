package model

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strings"

	"git-docmancer/tree/internal/vector"
)

// The files of a published model.
const (
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"
)

// Limits on a model.
const (
	maxFileSize   = 512 << 20
	maxDimensions = 2048
)

// prepare makes the file that is mapped out of the published ones.
func prepare(info Info, tokenizer, weights []byte) ([]byte, error) {
	h := header{Format: format, Info: info}
	ids, err := h.readTokenizer(tokenizer)
	if err != nil {
		return nil, fmt.Errorf("its %s %w", tokenizerFile, err)
	}
	tensors, err := readTensors(weights)
	if err != nil {
		return nil, fmt.Errorf("its %s %w", weightsFile, err)
	}
	table := tensors["embeddings"]
	if table == nil || len(table.Shape) != 2 || table.Shape[1] > maxDimensions {
		return nil, fmt.Errorf("its %s holds no table of embeddings, so it is no Model2Vec model", weightsFile)
	}
	if h.Tokens, h.Dimensions = len(ids), table.Shape[1]; h.Tokens*h.Width() > maxFileSize {
		return nil, errors.New("it has too many tokens")
	}
	hashes := slices.Sorted(maps.Keys(ids))
	data := make([]byte, headerSize+h.Tokens*(8+4*h.Width()))
	copy(vector.View[uint64](data[headerSize:]), hashes)
	rows := vector.View[float32](data[headerSize+8*h.Tokens:])
	for i, hash := range hashes {
		// A model with a quantised vocabulary maps tokens to shared rows, and weighs each.
		row, weight := tensors["mapping"].or(ids[hash], float64(ids[hash])), tensors["weights"].or(ids[hash], 1)
		if !(row >= 0 && row < float64(table.Shape[0])) {
			return nil, fmt.Errorf("its %s has tokens that its %s lacks", tokenizerFile, weightsFile)
		}
		for j := range h.Dimensions {
			rows[i*h.Width()+j] = float32(weight * table.or(int(row)*h.Dimensions+j, 0))
		}
	}
	h.Checksum = crc32.ChecksumIEEE(data[headerSize:])
	text, err := json.Marshal(h)
	if len(text) > headerSize {
		return nil, errors.New("its name is too long")
	}
	copy(data, text)
	return data, err
}

// readTokenizer sets the spelling, and returns each token's id by its hash.
func (s *spelling) readTokenizer(data []byte) (map[uint64]int, error) {
	var file struct {
		Normalizer struct {
			Type         string `json:"type"`
			Lowercase    bool   `json:"lowercase"`
			StripAccents *bool  `json:"strip_accents"`
			SplitHan     bool   `json:"handle_chinese_chars"`
		} `json:"normalizer"`
		Model struct {
			Type    string          `json:"type"`
			Prefix  string          `json:"continuing_subword_prefix"`
			MaxWord int             `json:"max_input_chars_per_word"`
			Vocab   json.RawMessage `json:"vocab"`
		} `json:"model"`
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	var vocabulary map[string]int
	if file.Model.Type != "WordPiece" || file.Normalizer.Type != "BertNormalizer" || json.Unmarshal(file.Model.Vocab, &vocabulary) != nil || len(vocabulary) == 0 {
		return nil, errors.New("is not BERT's WordPiece, the only kind that is supported")
	}
	const longestWord = 100
	n := file.Normalizer
	*s = spelling{n.Lowercase, *cmp.Or(n.StripAccents, &n.Lowercase), n.SplitHan, min(cmp.Or(file.Model.MaxWord, longestWord), longestWord)}
	ids := make(map[uint64]int, len(vocabulary))
	for token, id := range vocabulary {
		if rest, found := strings.CutPrefix(token, cmp.Or(file.Model.Prefix, "##")); found && rest != "" {
			ids[hashOf(wordRest, rest)] = id
		} else {
			ids[hashOf(wordStart, token)] = id
		}
	}
	return ids, nil
}

// A tensor is one of a safetensors file.
type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`

	data []byte
	numberType
}

type numberType struct {
	size int
	read func([]byte) float64
}

var numberTypes = map[string]numberType{
	"F64": {8, func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }},
	"F32": {4, func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }},
	"F16": {2, func(b []byte) float64 { // its bits, placed in a float32, are 2^112 times too small
		half := uint32(binary.LittleEndian.Uint16(b))
		return float64(math.Float32frombits(half>>15<<31|half&0x7fff<<13)) * 0x1p112
	}},
	"I64": {8, func(b []byte) float64 { return float64(int64(binary.LittleEndian.Uint64(b))) }},
	"I32": {4, func(b []byte) float64 { return float64(int32(binary.LittleEndian.Uint32(b))) }},
	"I8":  {1, func(b []byte) float64 { return float64(int8(b[0])) }},
}

func readTensors(data []byte) (tensors map[string]*tensor, err error) {
	malformed := errors.New("is cut short, or is no safetensors file")
	if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8) {
		return nil, malformed
	}
	body := data[8+binary.LittleEndian.Uint64(data):]
	if json.Unmarshal(data[8:len(data)-len(body)], &tensors) != nil {
		return nil, malformed
	}
	maps.DeleteFunc(tensors, func(name string, t *tensor) bool {
		return t == nil || name != "embeddings" && name != "mapping" && name != "weights"
	})
	for _, t := range tensors {
		if t.numberType = numberTypes[t.Type]; t.read == nil {
			return nil, fmt.Errorf("holds numbers of the type %q, which is not supported", t.Type)
		}
		size := float64(t.size)
		for _, length := range t.Shape {
			size *= float64(max(length, 0))
		}
		start, end := t.Offsets[0], t.Offsets[1]
		if start < 0 || end <= start || end > len(body) || size != float64(end-start) {
			return nil, malformed
		}
		t.data = body[start:end]
	}
	return tensors, nil
}

// or returns a tensor's number at an index, or otherwise where there is none.
func (t *tensor) or(index int, otherwise float64) float64 {
	if t == nil || index < 0 || index >= len(t.data)/t.size {
		return otherwise
	}
	return t.read(t.data[index*t.size:])
}
