// Package web serves the app for people: the page, whose source is in cmd/web, and the calls that
// it makes. Each call opens memory anew and runs an operation that the command line has too.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cli/browser"

	"git-docmancer/cmd/internal/mcp"
	"git-docmancer/cmd/internal/ops"
	"git-docmancer/git"
	"git-docmancer/tree"
)

//go:embed dist
var dist embed.FS

// DefaultPort is the first that is tried.
const DefaultPort = 8930

// Options say where to listen.
type Options struct {
	Version string
	Host    string // "" for loopback
	Port    int    // or the next that is free; 0 for any
	Warn    func(error)
}

// A Server is one run of the app.
type Server struct {
	Options
	start    *ops.Workspace // where it was started
	listener *net.TCPListener
	shared   bool // whether other machines can reach it
	token    string
	mcpToken string // that outlasts the run, if the user has set one

	ctx      context.Context // of the run, for work that outlives its request
	work     sync.WaitGroup
	lastSeen atomic.Int64 // when a page last asked for changes, in Unix seconds
	chats    chats
}

// Listen takes a port.
func Listen(start *ops.Workspace, options Options) (*Server, error) {
	s := &Server{Options: options, start: start, token: rand.Text(), mcpToken: os.Getenv(mcp.TokenVariable)}
	if err := mcp.CheckToken(s.mcpToken); err != nil {
		return nil, err
	}
	address, err := net.ResolveTCPAddr("tcp", net.JoinHostPort(cmp.Or(s.Host, "127.0.0.1"), strconv.Itoa(s.Port)))
	const ports = 50
	for attempt := 0; address != nil && attempt < ports; attempt++ {
		if s.listener, err = net.ListenTCP("tcp", address); err == nil {
			s.shared = !address.IP.IsLoopback()
			return s, nil
		}
		address.Port++
	}
	return nil, tree.Hint(fmt.Errorf("cannot listen from port %d on: %w", s.Port, err), "give another --host or --port")
}

func (s *Server) address() netip.AddrPort { return s.listener.Addr().(*net.TCPAddr).AddrPort() }

// IsShared reports whether other machines can reach the server.
func (s *Server) IsShared() bool { return s.shared }

// Origin returns the address at which this machine reaches it.
func (s *Server) Origin() string {
	address := s.address().Addr().Unmap()
	if address.IsUnspecified() {
		address = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return "http://" + netip.AddrPortFrom(address, s.address().Port()).String()
}

// Link returns the address that lets its bearer in. A fragment is sent to no server, and so stands in no log.
func (s *Server) Link() string { return s.Origin() + "/#token=" + s.token }

// Open shows the link in the user's browser. It goes through a private file, since every user can see a command's arguments.
func (s *Server) Open() error {
	file := s.start.Home.State("open.html")
	if err := git.WriteFile(file, []byte(`<meta http-equiv="refresh" content="0;url=`+s.Link()+`">`)); err != nil {
		return err
	}
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	return browser.OpenFile(file)
}

// Serve answers until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	defer s.work.Wait()
	defer stop()
	s.ctx = ctx
	handler, err := s.handler()
	if err != nil {
		return err
	}
	s.work.Go(s.keepHarvesting)
	s.work.Go(s.watchLibrary)
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s *Server) handler() (http.Handler, error) {
	tools, err := mcp.New(s.ctx, mcp.Options{Version: s.Version, Folder: s.start.Folder})
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	for name, c := range s.calls() {
		mux.Handle("POST /api/"+name, s.admitted(s.answer(c)))
	}
	mux.Handle("POST /api/library/upload", s.admitted(http.HandlerFunc(s.upload)))
	mux.HandleFunc("POST /api/login", s.login)
	mux.Handle("/api/", http.NotFoundHandler())
	mux.Handle("/mcp", s.admitted(tools.Handler(), s.mcpToken))
	mux.HandleFunc("/", page)
	return s.guarded(mux), nil
}

// page serves a file of the app, or for a path that the app routes itself, its start.
func page(w http.ResponseWriter, r *http.Request) {
	name := path.Join("dist", r.URL.Path)
	if info, err := fs.Stat(dist, name); err != nil || info.IsDir() {
		name = "dist/index.html"
	}
	http.ServeFileFS(w, r, dist, name)
}
