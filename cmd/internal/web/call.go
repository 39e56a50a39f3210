package web

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"git-docmancer/cmd/internal/ops"
	"git-docmancer/tree"
	"git-docmancer/tree/project"
)

// A call is what POST /api/NAME?project=FOLDER does with the JSON that it is sent.
type call struct {
	args, result reflect.Type // from which the page's types are made
	run          func(context.Context, *ops.Workspace, *json.Decoder) (any, error)
}

// none is the arguments or the result of a call that has none.
type none struct{}

func callOf[Args, Result any](run func(context.Context, *ops.Workspace, Args) (Result, error)) call {
	return call{reflect.TypeFor[Args](), reflect.TypeFor[Result](), func(ctx context.Context, w *ops.Workspace, body *json.Decoder) (any, error) {
		var args Args
		body.DisallowUnknownFields()
		if err := body.Decode(&args); err != nil && !errors.Is(err, io.EOF) {
			return nil, ops.Usagef("the request is not understood: %w", err)
		}
		return run(ctx, w, args)
	}}
}

// changing is callOf for a change, which goes on to its end if the connection drops.
func changing[Args, Result any](run func(context.Context, *ops.Workspace, Args) (Result, error)) call {
	return callOf(func(ctx context.Context, w *ops.Workspace, args Args) (Result, error) {
		return run(context.WithoutCancel(ctx), w, args)
	})
}

func (s *Server) calls() map[string]call {
	return map[string]call{
		"overview": callOf(readOverview), "changes": callOf(s.changes), "search": callOf(search), "harvest": changing(harvestNow),

		"chat/list": callOf(listChats), "chat/read": callOf(s.readChat), "chat/say": callOf(s.say), "chat/stop": callOf(s.stopChat),
		"chat/rewind": changing(s.rewind), "chat/delete": changing(s.deleteChat), "chat/instruct": changing(instruct),

		"agents/list": callOf(listAgents), "agents/plan": changing(planAgent), "agents/preview": callOf(previewAgent),

		"notes/browse": callOf(browse), "notes/read": callOf(readNote), "notes/remember": changing(remember), "notes/edit": changing(edit),
		"notes/move": changing(move), "notes/mute": changing(mute), "notes/promote": changing(promote), "notes/forget": changing(forgetNote),
		"notes/forgotten": callOf(forgotten), "notes/restore": changing(restore),

		"review/list": callOf(listReview), "review/resolve": changing(resolve), "review/judge": changing(judge), "review/candidate": changing(settleCandidate),

		"timeline/list": callOf(timeline), "timeline/undo": changing(undo), "deliveries/list": callOf(deliveries), "deliveries/read": callOf(replay),

		"sessions/list": callOf(listSessions), "sessions/read": callOf(readSession), "sessions/capsule": callOf(capsule),
		"sessions/posture": callOf(posture), "diary/read": callOf(diary), "diary/add": changing(addFragment),

		"library/list": callOf(listLibrary), "library/contents": callOf(contents), "library/search": callOf(searchLibrary), "library/read": callOf(readDocument),
		"library/add": changing(addCollection), "library/update": changing(updateCollection), "library/remove": changing(removeCollection),
		"library/move": changing(moveUpload), "library/delete": changing(deleteUpload),

		"settings/read": callOf(s.settings), "settings/prefer": changing(prefer), "settings/sync": changing(syncNow), "settings/pin": changing(s.resetPIN),
		"providers/set": changing(setProvider), "providers/test": callOf(testProvider), "providers/remove": changing(removeProvider),
	}
}

// open returns the workspace that a request names, or else the server's own, with the settings as they are now.
func (s *Server) open(r *http.Request) (*ops.Workspace, error) {
	return ops.Open(r.Context(), cmp.Or(r.URL.Query().Get("project"), s.start.Folder))
}

// reach is the workspace's project, or outside any, all of them.
func reach(w *ops.Workspace) ops.Reach {
	return ops.Reach{AllProjects: project.HoldsHome(w.Folder) && w.Root == ""}
}

// maxRequest is the size in bytes of the largest call. A note may grow sixfold as JSON.
const maxRequest = 8 << 20

func (s *Server) answer(c call) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var result any
		workspace, err := s.open(r)
		if err == nil {
			result, err = c.run(r.Context(), workspace, json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest)))
		}
		reply(w, result, err)
	})
}

func reply(w http.ResponseWriter, result any, err error) {
	_, isUsage := errors.AsType[ops.UsageError](err)
	switch tooLarge, isTooLarge := errors.AsType[*http.MaxBytesError](err); {
	case isTooLarge:
		fail(w, http.StatusRequestEntityTooLarge, fmt.Errorf("that is larger than %d MiB", tooLarge.Limit>>20))
	case isUsage:
		fail(w, http.StatusBadRequest, err)
	case err != nil:
		fail(w, http.StatusUnprocessableEntity, err)
	default:
		write(w, http.StatusOK, result)
	}
}

// A failure is the body of every status but 200.
type failure struct {
	Error string `json:"error"`
	Hint  string `json:"hint,omitempty"`
}

func failureOf(err error) failure { return failure{err.Error(), tree.HintOf(err)} }

func fail(w http.ResponseWriter, status int, err error) { write(w, status, failureOf(err)) }

// write gives an empty list as one, and not as null.
func write(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = jsonv2.MarshalWrite(w, body, jsonv1.DefaultOptionsV1(), jsonv2.FormatNilSliceAsNull(false), jsonv2.FormatNilMapAsNull(false)) // the client has gone
}
