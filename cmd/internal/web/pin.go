package web

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"os"
	"strings"
	"time"

	"git-docmancer/git"
	"git-docmancer/tree"
)

// Limits on guessing. They are counted in the PIN's file, and so hold over all clients and runs.
const (
	freeAttempts = 5                // wrong ones in a row
	firstWait    = 30 * time.Second // after those, and twice as long after each further one
	maxAttempts  = 15               // after which only a reset helps
)

// A pin is what is kept of one.
type pin struct {
	Salt     string    `json:"salt"`
	Hash     []byte    `json:"pbkdf2_sha256"`
	Failures int       `json:"failures"`
	Failed   time.Time `json:"last_failure,omitzero"`
}

func pinPath(home tree.Home) string { return home.State("pin.json") }

func loadPIN(home tree.Home) (p pin, found bool) {
	data, _ := os.ReadFile(pinPath(home)) // without a sound one, nobody is let in
	return p, json.Unmarshal(data, &p) == nil && p.Salt != ""
}

// HasPIN reports whether one has been made.
func HasPIN(home tree.Home) bool {
	_, found := loadPIN(home)
	return found
}

func (p pin) hash(digits string) []byte {
	const rounds = 600_000
	hash, _ := pbkdf2.Key(sha256.New, strings.Join(strings.Fields(digits), ""), []byte(p.Salt), rounds, sha256.Size) // the sizes are sound
	return hash
}

// ResetPIN makes a new one, which signs out whoever came in by the last.
func ResetPIN(ctx context.Context, home tree.Home) (string, error) {
	lock, err := git.Acquire(ctx, pinPath(home)+".lock")
	if err != nil {
		return "", err
	}
	defer lock.Release()
	number, _ := rand.Int(rand.Reader, big.NewInt(1e8)) // never fails
	digits, p := fmt.Sprintf("%08d", number), pin{Salt: rand.Text()}
	p.Hash = p.hash(digits)
	return digits[:4] + " " + digits[4:], git.WriteFile(pinPath(home), tree.Record(p))
}

// pass returns the token of those who have given the PIN in this run, or "" if there is no PIN.
func (s *Server) pass() string {
	if p, found := loadPIN(s.start.Home); found {
		return tree.ContentHash([]byte(s.token + p.Salt))
	}
	return ""
}

// tryPIN returns the status of an attempt.
func tryPIN(ctx context.Context, home tree.Home, digits string, now time.Time) (int, error) {
	lock, err := git.Acquire(ctx, pinPath(home)+".lock")
	if err != nil {
		return http.StatusInternalServerError, err
	}
	defer lock.Release()
	p, found := loadPIN(home)
	if !found || p.Failures >= maxAttempts {
		return http.StatusTooManyRequests, tree.Hint(errors.New("no PIN is accepted any more"), `run "git docmancer auth reset" on the machine`)
	}
	if wait := p.Failed.Add(firstWait << max(p.Failures-freeAttempts, 0)).Sub(now); p.Failures >= freeAttempts && wait > 0 {
		return http.StatusTooManyRequests, tree.Hint(errors.New("there were too many wrong attempts"), "try again in "+wait.Round(time.Second).String())
	}
	p.Failures, p.Failed = p.Failures+1, now
	if err := git.WriteFile(pinPath(home), tree.Record(p)); err != nil { // an attempt that cannot be counted is not judged
		return http.StatusInternalServerError, err
	} else if subtle.ConstantTimeCompare(p.hash(digits), p.Hash) != 1 {
		return http.StatusUnauthorized, errors.New("that is not the PIN")
	}
	return http.StatusInternalServerError, git.WriteFile(pinPath(home), tree.Record(pin{Salt: p.Salt, Hash: p.Hash}))
}

func (s *Server) login(w http.ResponseWriter, r *http.Request) {
	var attempt struct {
		PIN string `json:"pin"`
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<10)).Decode(&attempt); err != nil || !s.IsShared() {
		fail(w, http.StatusBadRequest, errors.New("no PIN is asked for, or none was given"))
	} else if status, err := tryPIN(r.Context(), s.start.Home, attempt.PIN, time.Now()); err != nil {
		fail(w, status, err)
	} else {
		reply(w, map[string]string{"token": s.pass()}, nil)
	}
}
