package eval

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"git-docmancer/tree/evidence"
)

func isLoCoMo(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "[") || gjson.Get(text, "qa").IsArray()
}

// readLoCoMo takes one conversation, or a list of them. Each is a project, and a
// question is answered by any session that its evidence names.
func (d *Dataset) readLoCoMo(text string) error {
	if !gjson.Valid(text) {
		return errors.New("it is neither JSON lines nor whole JSON")
	}
	cited := regexp.MustCompile(`D(\d+):\d+`)
	for i, sample := range gjson.Parse(text).Array() {
		if sample.Get("kind").Exists() {
			return errors.New("it is one JSON array, where each record needs a line of its own")
		}
		project, conversation := fmt.Sprint("conversation-", i+1), sample
		if nested := sample.Get("conversation"); nested.Exists() {
			conversation = nested
		}
		conversation.ForEach(func(key, turns gjson.Result) bool {
			if !strings.HasPrefix(key.Str, "session_") || !turns.IsArray() {
				return true
			}
			began, _ := time.ParseInLocation("3:04 pm on 2 January, 2006", conversation.Get(gjson.Escape(key.Str)+"_date_time").Str, time.Local) // or no time
			for minute, turn := range turns.Array() {
				d.memories = append(d.memories, memory{
					Project: project, Session: key.Str, Role: evidence.User, Time: began.Add(time.Duration(minute) * time.Minute),
					Text: turn.Get("speaker").Str + ": " + turn.Get("text").Str,
				})
			}
			return true
		})
		for _, qa := range sample.Get("qa").Array() {
			c := testCase{Feature: "category-" + qa.Get("category").String(), Query: qa.Get("question").Str, Project: project}
			for _, match := range cited.FindAllStringSubmatch(qa.Get("evidence").Raw, -1) {
				c.Sessions = append(c.Sessions, "session_"+match[1])
			}
			if len(c.Sessions) > 0 && strings.TrimSpace(c.Query) != "" {
				d.cases = append(d.cases, c)
			}
		}
	}
	return nil
}
