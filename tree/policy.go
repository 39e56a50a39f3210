package tree

import (
	"slices"
	"strconv"
	"strings"
)

// DefaultBudget is how many tokens one delivery of a hook may take.
const DefaultBudget = 600

// A Policy is what the user allows in a project. Each key can be set as
// docmancer.KEY, and as docmancer.FOLDER.KEY for a folder and all below it.
type Policy struct {
	Ignore bool     // nothing is harvested there, and nothing is delivered
	Agents []string // the only ones that are harvested and served there; none for all
	Budget int      // of a hook's delivery, in tokens; 0 turns delivery off
}

// Allows reports whether an agent takes part.
func (p Policy) Allows(agent string) bool {
	return !p.Ignore && (len(p.Agents) == 0 || slices.Contains(p.Agents, agent))
}

type policyRule struct {
	folder string // "" for everywhere
	apply  func(*Policy)
}

// Policy returns the policy of a place, which may go by several folders. The
// rule for the deepest folder wins.
func (s Settings) Policy(folders ...string) Policy {
	policy := Policy{Budget: DefaultBudget}
	for _, rule := range s.policies {
		if rule.folder == "" || slices.ContainsFunc(folders, func(folder string) bool {
			_, inside := Within(rule.folder, folder)
			return inside
		}) {
			rule.apply(&policy)
		}
	}
	return policy
}

func parsePolicies(config map[string]string) ([]policyRule, error) {
	var rules []policyRule
	for key, value := range config {
		rest, ours := strings.CutPrefix(key, "docmancer")
		dot := strings.LastIndexByte(rest, '.')
		if !ours {
			continue
		}
		rule := policyRule{folder: Untilde(strings.TrimPrefix(rest[:dot], "."))}
		word := strings.ToLower(value)
		off := slices.Contains([]string{"off", "false", "no", "0", ""}, word)
		switch rest[dot+1:] {
		case "ignore":
			if !off && !slices.Contains([]string{"on", "true", "yes", "1"}, word) {
				return nil, badSetting(key, value, "true or false")
			}
			rule.apply = func(p *Policy) { p.Ignore = !off }
		case "agents":
			rule.apply = func(p *Policy) { p.Agents = strings.Fields(strings.ReplaceAll(word, ",", " ")) }
		case "budget":
			tokens, err := strconv.Atoi(value)
			if !off && (err != nil || tokens < 0) {
				return nil, badSetting(key, value, "a number of tokens, or off")
			}
			rule.apply = func(p *Policy) { p.Budget = tokens }
		default:
			continue
		}
		rules = append(rules, rule)
	}
	slices.SortFunc(rules, func(a, b policyRule) int { return len(a.folder) - len(b.folder) })
	return rules, nil
}
