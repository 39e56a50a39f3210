package document

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"strings"
)

// readGo outlines what the parser could read, also of a file that does not compile.
func readGo(in *input, text string) error {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", text, parser.ParseComments|parser.SkipObjectResolution)
	var marks []mark
	add := func(name string, node ast.Node, doc *ast.CommentGroup) {
		start := node.Pos()
		if doc != nil {
			start = doc.Pos()
		}
		line := files.PositionFor(start, false).Line - 1
		if line >= 0 && (len(marks) == 0 || line > marks[len(marks)-1].line) {
			marks = append(marks, mark{line: line, level: 1, heading: name, anchor: strings.TrimPrefix(name, "package ")})
		}
	}
	if file.Name != nil && file.Name.Name != "" {
		add("package "+file.Name.Name, file, file.Doc)
	}
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			add(receiver(d)+d.Name.Name, d, d.Doc)
		case *ast.GenDecl:
			for i, spec := range d.Specs {
				if t, isType := spec.(*ast.TypeSpec); isType && i > 0 {
					add(t.Name.Name, t, t.Doc)
				} else if isType {
					add(t.Name.Name, d, d.Doc)
				} else if v, isValue := spec.(*ast.ValueSpec); isValue && i == 0 {
					add(v.Names[0].Name, d, d.Doc)
				}
			}
		}
	}
	in.divide(strings.Split(text, "\n"), marks)
	return nil
}

func receiver(f *ast.FuncDecl) (prefix string) {
	if f.Recv != nil && len(f.Recv.List) > 0 {
		ast.Inspect(f.Recv.List[0].Type, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && prefix == "" {
				prefix = name.Name + "."
			}
			return true
		})
	}
	return prefix
}

// A language is outlined by its indentation. No parser of these builds without cgo, and
// indentation, unlike brackets, is still right after a line that was misread.
type language struct {
	comment    string   // starts one that ends with its line
	quotes     string   // start and end a string within a line
	long       []string // pairs that start and end a comment or a string of any length
	containers func() *regexp.Regexp
	functions  func() *regexp.Regexp
	methods    func() *regexp.Regexp // only directly within a container
}

const (
	modifiers  = `^(?:(?:@[\w.]+(?:\([^()]*\))?|export|default|declare|public|private|protected|internal|static|abstract|final|sealed|open|override|partial|data|async|readonly|unsafe|const|extern|suspend|pub(?:\(\w+\))?) +)*`
	identifier = `([\pL_$#][\pL\pN_$]*)`
	// call is a name with its parameters, and before it perhaps a type.
	call = modifiers + `(?:[\w.?\[\]]+(?:<[^()]*>)?(?:\[\])? +)?\*?` + identifier + `\?? *(?:<[^()]*>)?\(`
	// arrow is what follows a name that is given a function.
	arrow = ` *(?::[^=]*(?:=>[^=]*)?)?= *(?:async +)?(?:function\b|(?:<[^()]*>)?\((?:.*\)(?: *:.*)? *=>| *\{? *$)|[\w$]+ *=>|(?:React\.)?(?:memo|forwardRef)\b)`
)

var (
	python = language{"#", `"'`, []string{`"""`, `"""`, `'''`, `'''`}, pattern(`^class +` + identifier), pattern(`^(?:async +)?def +` + identifier), nil}
	ruby   = language{"#", `"'`, nil, pattern(`^(?:class|module) +([\w:]+)`), pattern(`^def +([\w.]+[?!=]?)`), nil}
	rust   = language{"//", `"`, []string{"/*", "*/"},
		pattern(modifiers + `(?:(?:struct|enum|trait|mod) +(\w+)(?: *[{<(:]| +where|$)|impl(?:<[^{]*?>)? +(?:[^{]* for +)?&?(\w+))`), pattern(modifiers + `fn +(\w+)`), nil}
	script = language{"//", `"'`, []string{"/*", "*/", "`", "`"},
		pattern(modifiers + `(?:class|namespace|module) +` + identifier),
		pattern(modifiers + `(?:(?:function *\*? *|interface +|enum +)` + identifier + `|type +` + identifier + ` *[<=]|(?:const +|let +|var +|[\w$.]+\.)` + identifier + arrow + `)`),
		pattern(call + `|` + modifiers + identifier + arrow)}
	braced = language{"//", `"'`, []string{"/*", "*/", `"""`, `"""`},
		pattern(modifiers + `(?:enum class|class|interface|enum|struct|record|object|trait|protocol|extension|namespace) +([\w.]+)(?:[^;\w.]|$)`),
		pattern(modifiers + `(?:fun|func|function) +(?:<[^()]*> *)?([\w.]+)`), pattern(call)}
)

// inString stands for a line that starts within one.
const inString = "\n"

// withoutLiterals returns lines with their comments gone and their strings emptied.
func (l *language) withoutLiterals(lines []string) []string {
	bare, closer := make([]string, len(lines)), ""
	for i, line := range lines {
		var b strings.Builder
		startsWithin := closer
		for at := 0; at < len(line); at++ {
			if closer != "" {
				if line[at] == '\\' && closer != "*/" {
					at++
				} else if strings.HasPrefix(line[at:], closer) {
					at, closer = at+len(closer)-1, ""
				}
				continue
			}
			if strings.HasPrefix(line[at:], l.comment) {
				break
			}
			if line[at] == '\\' { // as in a regular expression
				at++
			} else if opener, end := l.opens(line[at:]); opener != "" {
				if at, closer = at+len(opener)-1, end; closer != "*/" {
					b.WriteString(`""`)
				}
			} else {
				b.WriteByte(line[at])
			}
		}
		if len(closer) == 1 && strings.Contains(l.quotes, closer) {
			closer = ""
		}
		if startsWithin == "" {
			bare[i] = strings.TrimRight(b.String(), " \t")
		} else if startsWithin != "*/" {
			bare[i] = inString
		}
	}
	return bare
}

func (l *language) opens(text string) (opener, closer string) {
	for i := 0; i < len(l.long); i += 2 {
		if strings.HasPrefix(text, l.long[i]) {
			return l.long[i], l.long[i+1]
		}
	}
	if strings.IndexByte(l.quotes, text[0]) >= 0 {
		return text[:1], text[:1]
	}
	return "", ""
}

// declares returns the name that a line of code declares, if any.
func (l *language) declares(code string, inContainer bool) (name string, isContainer bool) {
	const longest = 400 // a declaration has shown itself by then
	for i, expression := range []func() *regexp.Regexp{l.containers, l.functions, l.methods} {
		if expression == nil || i == 2 && (!inContainer || strings.HasSuffix(code, ";") && !strings.Contains(code, "=>")) {
			continue
		}
		if found := expression().FindStringSubmatch(code[:min(len(code), longest)]); found != nil {
			if name = strings.Join(found[1:], ""); !hasWord("if for while switch catch return new extends implements", name) {
				return name, i == 0
			}
		}
	}
	return "", false
}

func (l *language) read(in *input, text string) error {
	const minified = 1000 // bytes to a line
	lines := strings.Split(text, "\n")
	if len(text) > 10*minified && len(text) > minified*len(lines) {
		return errors.New("is minified; add its source")
	}
	type scope struct {
		indent      int
		path        string
		isContainer bool
	}
	var stack []scope
	var marks []mark
	lastCode := -1 // the comments and decorators after it belong to what follows them
	for i, line := range l.withoutLiterals(lines) {
		code := strings.TrimLeft(line, " \t")
		indent := len(line) - len(code)
		if code == inString {
			lastCode = i
		}
		if code == "" || code == inString {
			continue
		}
		start := i
		for start > lastCode+1 && strings.TrimSpace(lines[start-1]) != "" && indentOf(lines[start-1]) <= indent+1 {
			start--
		}
		depth, continues := len(stack), strings.ContainsAny(code[:1], "{})]>|&") || code == "end" || strings.HasPrefix(code, "where")
		for len(stack) > 0 && (indent < stack[len(stack)-1].indent || indent == stack[len(stack)-1].indent && !continues) {
			stack = stack[:len(stack)-1]
		}
		name, isContainer, outer := "", false, scope{isContainer: true}
		if len(stack) > 0 {
			outer = stack[len(stack)-1]
		}
		if outer.isContainer && !continues {
			name, isContainer = l.declares(code, len(stack) > 0)
		}
		if name != "" {
			stack = append(stack, scope{indent, strings.TrimPrefix(outer.path+"."+name, "."), isContainer})
			marks = append(marks, mark{line: start, level: len(stack), heading: name, anchor: stack[len(stack)-1].path})
		} else if len(stack) < depth && !continues {
			marks = append(marks, mark{line: start, level: len(stack)})
		}
		if name != "" || code[0] != '@' && !strings.HasPrefix(code, "#[") {
			lastCode = i
		}
	}
	in.divide(lines, marks)
	return nil
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
