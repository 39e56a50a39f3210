package model

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// The model that is offered: 30 MB, under the MIT licence.
const (
	Default         = "minishlab/potion-base-8M"
	defaultRevision = "bf8b056651a2c21b8d2565580b8569da283cab23"
)

var defaultHashes = map[string]string{
	tokenizerFile: "e67e803f624fb4d67dea1c730d06e1067e1b14d830e2c2202569e3ef0f70bb50",
	weightsFile:   "f65d0f325faadc1e121c319e2faa41170d3fa07d8c89abd48ca5358d9a223de2",
}

// Hub returns the address of the Hugging Face hub, or of the mirror that HF_ENDPOINT names.
func Hub() string {
	return strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
}

// A Request asks for a model.
type Request struct {
	Source   string                  // a folder, or "owner/name" on the hub, with "@revision" if wanted; "" for the Default
	SHA256   string                  // that its weights must have. The Default's is built in
	Progress func(done, total int64) // in bytes, of a download; total is -1 if it is unknown
}

// Get installs a model, unless it is installed and sound, and puts it in use.
func Get(ctx context.Context, home tree.Home, request Request) (Info, error) {
	name := cmp.Or(request.Source, Default)
	read := func(file string) ([]byte, error) { return download(ctx, name, file, request.Progress) }
	hashes := map[string]string{weightsFile: strings.ToLower(request.SHA256)}
	if stat, err := os.Stat(request.Source); err == nil && stat.IsDir() {
		folder, _ := filepath.Abs(request.Source) // it has just been found
		name, read = filepath.Base(folder), func(file string) ([]byte, error) { return readFile(filepath.Join(folder, file)) }
	} else if info, err := use(home, name, hashes[weightsFile]); err == nil {
		return info, nil
	} else if !regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*(@\w[\w.-]*)?$`).MatchString(name) {
		return Info{}, tree.Hint(fmt.Errorf("%s is neither a folder nor a model's name on the hub", name), "a name looks like "+Default)
	} else if name == Default && request.SHA256 == "" {
		hashes = defaultHashes
	}
	files := map[string][]byte{}
	for _, file := range []string{tokenizerFile, weightsFile} {
		data, err := read(file)
		if err != nil {
			return Info{}, tree.Hint(fmt.Errorf("get the model %s: %w", name, err),
				fmt.Sprintf(`"git docmancer models get FOLDER" takes any folder that holds %s and %s`, tokenizerFile, weightsFile))
		}
		if files[file] = data; hashes[file] != "" && tree.ContentHash(data) != hashes[file] {
			return Info{}, tree.Hint(fmt.Errorf("the %s of %s has the SHA-256 %s, not %s", file, name, tree.ContentHash(data), hashes[file]),
				"nothing was installed; check the source, and try again")
		}
	}
	data, err := prepare(Info{Name: name, SHA256: tree.ContentHash(files[weightsFile])}, files[tokenizerFile], files[weightsFile])
	if err != nil {
		return Info{}, tree.Hint(fmt.Errorf("the model %s cannot be used: %w", name, err), "take a static Model2Vec model, such as "+Default)
	}
	if err := git.WriteFile(pathOf(home, name), data); err != nil {
		return Info{}, err
	}
	return use(home, name, "")
}

// use puts an installed model in use, if it is sound and has the hash that is asked for.
func use(home tree.Home, name, hash string) (Info, error) {
	m, err := open(pathOf(home, name))
	if err != nil {
		return Info{}, err
	}
	defer m.Close()
	if hash != "" && hash != m.SHA256 || m.Verify() != nil {
		return Info{}, errDamaged
	}
	m.InUse = true
	return m.Info, choose(home, name)
}

func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readAll(file, func(int64) {})
}

// patience is how long a download may stand still.
const patience = 30 * time.Second

func download(ctx context.Context, name, file string, progress func(done, total int64)) ([]byte, error) {
	repository, revision, _ := strings.Cut(name, "@")
	if name == Default {
		revision = defaultRevision
	}
	address, err := url.JoinPath(Hub(), repository, "resolve", cmp.Or(revision, "main"), file)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(patience, func() { cancel(fmt.Errorf("nothing came for %v", patience)) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answers %d %s", request.URL.Redacted(), response.StatusCode, http.StatusText(response.StatusCode))
	}
	return readAll(response.Body, func(done int64) {
		if stall.Reset(patience); progress != nil && file == weightsFile {
			progress(done, response.ContentLength)
		}
	})
}

func readAll(from io.Reader, progress func(done int64)) ([]byte, error) {
	var data bytes.Buffer
	for data.Len() <= maxFileSize {
		_, err := io.CopyN(&data, from, 32<<10)
		if progress(int64(data.Len())); errors.Is(err, io.EOF) {
			return data.Bytes(), nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("a file is larger than %d MiB", maxFileSize>>20)
}
