package journal_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"git-docmancer/journal"
	"git-docmancer/tree"
	"git-docmancer/tree/recall"
)

// A program keeps a value under a key, replaces it, and recalls it. For the
// user's own memory, take the home from tree.LoadSettings.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "memory")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	home := tree.Home(dir)

	keys := journal.Keys{Key: "web-search", Sources: []string{"benchmark.md"}, Confidence: new(0.9)}
	for _, value := range []string{"Use Bing.", "Use Exa."} {
		if _, err := (journal.Store{Home: home}).Remember(ctx, journal.Memo{Text: value, Keys: keys}); err != nil {
			log.Panic(err)
		}
	}

	reader, err := recall.Open(ctx, home)
	if err != nil {
		log.Panic(err)
	}
	defer reader.Close()
	answer, err := reader.Ask(recall.Question{Text: "Which tool for web search?", Limit: 5, TokenBudget: 500})
	if err != nil {
		log.Panic(err)
	}
	for _, item := range answer.Items {
		fmt.Println(item.Key, item.Text, *item.Confidence, item.Sources, item.Score > 0, item.Reason)
	}
	// Output: web-search Use Exa. 0.9 [benchmark.md] true words
}
