package shellparse

// A Word is one argument before expansion.
type Word struct {
	Parts []Part
	// SourceText is the word as typed, if it has unquoted backslashes. A POSIX shell removes them, but the
	// word may be a Windows path.
	SourceText string
}

// A Part is a component of a word: one of the types below.
type Part interface{ part() }

type (
	// Text is literal text, after quote and escape removal.
	Text string
	// A BraceExpansion is a brace expansion such as {a,b}.
	BraceExpansion []Word
	// A Variable is a parameter expansion.
	Variable struct {
		Name     string
		Indirect bool // Name is a variable that contains the name: ${!name}
		Op       ExpansionOp
		Operand  Word // the default, alternative, pattern or replacement
		Quoted   bool
	}
	// A Substitution is a command or process substitution.
	Substitution struct {
		Body   Node
		Kind   SubstitutionKind
		Quoted bool
	}
)

func (Text) part()           {}
func (BraceExpansion) part() {}
func (Variable) part()       {}
func (Substitution) part()   {}

// An ExpansionOp is the operator of a parameter expansion.
type ExpansionOp int

// The parameter expansion operators.
const (
	Value       ExpansionOp = iota // $v
	Length                         // ${#v}, or an array's indexes
	Names                          // ${!prefix*}
	Alternative                    // ${v:+operand}
	Default                        // ${v:-operand}
	SetDefault                     // ${v:=operand}
	TrimPrefix                     // ${v#operand}
	TrimSuffix                     // ${v%operand}
	TrimLongest                    // ${v%%operand}
	Transform                      // a slice, a replacement or a change of case
)

// A SubstitutionKind is the direction of a substitution's data.
type SubstitutionKind int

// The kinds of substitution.
const (
	Output     SubstitutionKind = iota // $(body)
	ReadsFrom                          // <(body)
	WritesInto                         // >(body)
)

func newLiteral(text string) Word { return Word{Parts: []Part{Text(text)}} }

// newSubstitution returns the word "$(body)".
func newSubstitution(body Node) Word {
	return Word{Parts: []Part{Substitution{Body: body, Quoted: true}}}
}

// newVariable returns the word "$name".
func newVariable(name string) Word { return Word{Parts: []Part{Variable{Name: name, Quoted: true}}} }
