package cursor

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"git-docmancer/harvest/internal/agent"
	"git-docmancer/tree/evidence"
)

// The editor's database also holds its credentials. These are the only queries.
const (
	listChats = `SELECT key, rowid || '@' || length(value) AS stamp FROM cursorDiskKV
		WHERE key > 'composerData:' AND key < 'composerData;' AND value IS NOT NULL`
	getValue        = `SELECT value FROM cursorDiskKV WHERE key = ?`
	listBelow       = `SELECT key, value FROM cursorDiskKV WHERE key > ?1 || ':' AND key < ?1 || ';' ORDER BY rowid`
	workspacesChats = `SELECT value FROM ItemTable WHERE key = 'composer.composerData'`
)

// fromEditor finds the chats that have no transcript of the agent's.
func fromEditor(env *agent.Env, transcripts []agent.Transcript) []agent.Transcript {
	config, err := os.UserConfigDir()
	if err != nil {
		return nil
	}
	written := map[string]bool{}
	for _, transcript := range transcripts {
		written[agent.Stem(transcript.Path)] = true
	}
	user := filepath.Join(config, "Cursor", "User")
	path := filepath.Join(user, "globalStorage", "state.vscdb")
	folders := sync.OnceValue(func() map[string]string { return foldersOfChats(user) })
	var found []agent.Transcript
	env.Report(path, agent.WithDatabase(path, func(db agent.Database) error {
		return db.Rows(listChats, func(row map[string]string) {
			id := strings.TrimPrefix(row["key"], "composerData:")
			if written[id] {
				return
			}
			found = append(found, agent.Transcript{Path: path, Part: id, Stamp: row["stamp"], Read: func(r *agent.Recorder) error {
				r.Restart()
				r.ID = id
				err := agent.WithDatabase(path, func(db agent.Database) error { return readChat(r, db) })
				if r.Folder == "" {
					r.Folder = folders()[id]
				}
				return err
			}})
		})
	}))
	return found
}

func value(db agent.Database, query string, args ...string) (result gjson.Result, err error) {
	err = db.Rows(query, func(row map[string]string) { result = gjson.Parse(row["value"]) }, args...)
	return result, err
}

func readChat(r *agent.Recorder, db agent.Database) error {
	chat, err := value(db, getValue, "composerData:"+r.ID)
	if err != nil {
		return err
	}
	r.Folder = chat.Get("workspaceIdentifier.uri.fsPath").Str
	r.Entitle(chat.Get("name").Str)
	r.Saw(agent.Time(chat.Get("createdAt")))
	r.Saw(agent.Time(chat.Get("lastUpdatedAt")))
	r.Model(chat.Get("modelConfig.modelName").Str)
	for _, message := range chat.Get("conversation").Array() { // older versions keep them inline
		bubble(r, message.Get("bubbleId").Str, message)
	}
	for _, id := range chat.Get("fullConversationHeadersOnly.#.bubbleId").Array() {
		message, err := value(db, getValue, "bubbleId:"+r.ID+":"+id.Str)
		if err != nil {
			return err
		}
		bubble(r, id.Str, message)
	}
	if len(r.Turns) > 0 {
		return nil
	}
	return db.Rows(listBelow, func(row map[string]string) {
		bubble(r, row["key"][strings.LastIndex(row["key"], ":")+1:], gjson.Parse(row["value"]))
	}, "bubbleId:"+r.ID)
}

func bubble(r *agent.Recorder, id string, message gjson.Result) {
	turn := evidence.Turn{ID: id, Role: evidence.Assistant, Text: cmp.Or(message.Get("text").Str, message.Get("rawText").Str)}
	if turn.Time = agent.Time(message.Get("createdAt")); turn.Time.IsZero() {
		turn.Time = agent.Time(message.Get("timestamp"))
	}
	if message.Get("type").Int() == 1 {
		turn.Role = evidence.User
	}
	r.Folder = cmp.Or(r.Folder, message.Get("workspaceProjectDir").Str)
	r.Tool(message.Get("toolFormerData.name").Str, gjson.Parse(message.Get("toolFormerData.rawArgs").Str))
	r.Say(turn)
	r.Source.Lines++
}

// foldersOfChats reads which chats each workspace lists. One that cannot be read
// only leaves its chats without a folder.
func foldersOfChats(user string) map[string]string {
	env, folders := new(agent.Env), map[string]string{}
	for _, path := range env.Glob(filepath.Join(user, "workspaceStorage"), "*/workspace.json") {
		folder, err := url.Parse(env.JSON(path).Get("folder").Str)
		if err != nil || folder.Scheme != "file" {
			continue
		}
		_ = agent.WithDatabase(filepath.Join(filepath.Dir(path), "state.vscdb"), func(db agent.Database) error {
			chats, err := value(db, workspacesChats)
			for _, id := range chats.Get("allComposers.#.composerId").Array() {
				folders[id.Str] = filepath.FromSlash(folder.Path)
			}
			return err
		})
	}
	return folders
}
