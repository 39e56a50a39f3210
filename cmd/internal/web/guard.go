package web

import (
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"git-docmancer/tree"
)

// policy lets the page load and call nothing but this server, and make no markup of text.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; manifest-src 'self'; " +
	"worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types worker"

// guarded refuses what another site sends, also through a name that it has pointed at this machine.
func (s *Server) guarded(next http.Handler) http.Handler {
	machine, _ := os.Hostname()
	names := []string{"localhost"}
	if short, _, _ := strings.Cut(machine, "."); s.IsShared() {
		names = append(names, s.Host, machine, short, short+".local")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer",
			"Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Resource-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		host := (&url.URL{Host: r.Host}).Hostname()
		address, err := netip.ParseAddr(host)
		isOurs := err == nil && (address.IsLoopback() || s.IsShared()) ||
			host != "" && slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, host) })
		if origin := r.Header.Get("Origin"); !isOurs || origin != "" && origin != "http://"+r.Host {
			fail(w, http.StatusForbidden, errors.New("this server answers only its own page, at its own address"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// admitted lets in whoever bears the run's token on this machine, the pass that a PIN gave, or one of more tokens.
// There is no cookie, which every other server on the same host would be sent too.
func (s *Server) admitted(next http.Handler, more ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		borne, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		is := func(token string) bool {
			return token != "" && subtle.ConstantTimeCompare([]byte(borne), []byte(token)) == 1
		}
		switch {
		case is(s.token) && isLocal(r), slices.ContainsFunc(more, is), s.IsShared() && is(s.pass()):
			next.ServeHTTP(w, r)
		case s.IsShared():
			w.Header().Set("WWW-Authenticate", `Bearer realm="pin"`)
			fail(w, http.StatusUnauthorized, errors.New("enter the PIN"))
		default:
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, http.StatusUnauthorized, tree.Hint(errors.New("the token is missing, or of an earlier run"), `open the link that "git docmancer web" prints`))
		}
	})
}

// isLocal reports whether a request comes from this machine.
func isLocal(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	own, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	return err == nil && (peer.Addr().IsLoopback() || own != nil && peer.Addr() == own.AddrPort().Addr().Unmap())
}
