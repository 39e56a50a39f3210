package opencode

import (
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree"
)

// The database also holds accounts and credentials. These are the only queries.
const (
	listSessions = `SELECT id, parent_id, directory, title, time_created, time_updated,
		(SELECT count(*) || '@' || max(time_updated) FROM message WHERE session_id = session.id) AS messages FROM session ORDER BY id`
	listMessages = `SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id`
	listParts    = `SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id`
)

func fromDatabase(env *agent.Env, path string) []agent.Transcript {
	var found []agent.Transcript
	env.Report(path, agent.WithDatabase(path, func(db agent.Database) error {
		return db.Rows(listSessions, func(session map[string]string) {
			found = append(found, agent.Transcript{
				Path: path, Part: session["id"], Stamp: session["time_updated"] + " " + session["messages"] + " " + session["title"],
				Read: func(r *agent.Recorder) error {
					r.Restart()
					r.ID, r.Parent, r.Folder = session["id"], session["parent_id"], session["directory"]
					r.Entitle(session["title"])
					r.Saw(agent.Time(gjson.Parse(session["time_created"])))
					return agent.WithDatabase(path, func(db agent.Database) error { return readRows(r, db) })
				},
			})
		})
	}))
	return found
}

func readRows(r *agent.Recorder, db agent.Database) error {
	parts := map[string][]gjson.Result{}
	err := db.Rows(listParts, func(row map[string]string) {
		parts[row["message_id"]] = append(parts[row["message_id"]], gjson.Parse(row["data"]))
	}, r.ID)
	if err != nil {
		return err
	}
	return db.Rows(listMessages, func(row map[string]string) {
		message(r, row["id"], gjson.Parse(row["data"]), parts[row["id"]])
		r.Source.Lines++
	}, r.ID)
}

// fromFiles finds the sessions of versions before the database, which kept a
// JSON file for each session, message and part. Later ones copy them, and leave them.
func fromFiles(env *agent.Env, storage string, copied []agent.Transcript) []agent.Transcript {
	inDatabase := map[string]bool{}
	for _, transcript := range copied {
		inDatabase[transcript.Part] = true
	}
	var found []agent.Transcript
	for _, path := range env.Glob(storage, "session/*/*.json") {
		id := agent.Stem(path)
		messages, err := os.Stat(filepath.Join(storage, "message", id))
		if inDatabase[id] || err != nil {
			continue
		}
		found = append(found, env.Transcript(path, tree.Stamp(messages), func(r *agent.Recorder) error {
			session, err := agent.Document(path)
			if err != nil {
				return err
			}
			r.Restart()
			r.ID, r.Parent, r.Folder = id, session.Get("parentID").Str, session.Get("directory").Str
			r.Entitle(session.Get("title").Str)
			r.Saw(agent.Time(session.Get("time.created")))
			eachDocument(r, filepath.Join(storage, "message", id), func(id string, data gjson.Result) {
				var parts []gjson.Result
				eachDocument(r, filepath.Join(storage, "part", id), func(_ string, part gjson.Result) { parts = append(parts, part) })
				message(r, id, data, parts)
				r.Source.Lines++
			})
			return nil
		}))
	}
	return found
}

// eachDocument visits a folder's files in order of name, which is their order in time.
func eachDocument(r *agent.Recorder, dir string, visit func(id string, data gjson.Result)) {
	for _, path := range new(agent.Env).Glob(dir, "*.json") {
		if data, err := agent.Document(path); err != nil {
			r.Skip()
		} else {
			visit(agent.Stem(path), data)
		}
	}
}
