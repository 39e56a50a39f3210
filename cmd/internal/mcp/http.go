package mcp

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"git-docmancer/tree"
)

// DefaultAddress is where HTTP is served unless the user says otherwise.
const DefaultAddress = "127.0.0.1:8931"

// TokenVariable is the environment variable that holds the bearer token. A flag would show in the list of processes.
const TokenVariable = "DOCMANCER_MCP_TOKEN"

// CheckToken refuses one that is too short. None is not refused.
func CheckToken(token string) error {
	const fewest = 16 // characters
	if token != "" && len(token) < fewest {
		return fmt.Errorf("%s must have at least %d characters", TokenVariable, fewest)
	}
	return nil
}

// Serve serves Streamable HTTP until ctx ends, and tells ready its URL. With a
// token every request must bear it. Without one, only loopback is served.
func (s *Server) Serve(ctx context.Context, address, token string, ready func(url string)) error {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	switch {
	case err != nil:
		return tree.Hint(err, "give --http an address such as "+DefaultAddress)
	case token == "" && !resolved.IP.IsLoopback():
		return tree.Hint(fmt.Errorf("%s is not a loopback address, so it needs a bearer token", address), "set "+TokenVariable+" to a long random text")
	}
	if err := CheckToken(token); err != nil {
		return err
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return err
	}
	server := &http.Server{Handler: http.NewCrossOriginProtection().Handler(guarded(token, s.Handler())), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	ready("http://" + listener.Addr().String() + "/mcp")
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Handler answers Streamable HTTP, for anyone. The SDK refuses a foreign Host on loopback, and bodies over 4 MiB.
func (s *Server) Handler() http.Handler {
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.sdk }, &sdk.StreamableHTTPOptions{Stateless: true})
}

func guarded(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if token != "" && subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "the bearer token is missing or wrong", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
