// Package approval lets the user permit the call that the guard denied last.
//
// The denial and the approvals are kept in the session store. An approval applies to
// one exact call, and has no effect on the masking of its output.
package approval

import (
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	"secrets-guard/internal/guard"
	"secrets-guard/internal/process"
	"secrets-guard/internal/session"
	"secrets-guard/internal/toolcall"
)

// Keyword, in the user's prompt, approves one run of the last denied call.
const Keyword = "secrets-guard:allow-once"

const (
	onceTimeout     = time.Hour // after which an unused single approval expires
	maxSummaryBytes = 1000
)

var (
	denialList   = session.List{Name: "denial", MaxLength: 1}
	approvalList = session.List{Name: "approval", MaxLength: 32}
)

// Errors for an approval that cannot be given.
var (
	ErrNoDenial      = errors.New("there is no recent denial to allow")
	ErrNotApprovable = errors.New("the last denial cannot be allowed, because the call uses a mask, lowers protection or cannot be checked")
	errNotSaved      = errors.New("the approval cannot be saved in the session store")
)

// A Denial is the last denied call of a session.
type Denial struct {
	Time time.Time
	Rule string
	Dir  string
	// Summary is the command, or the tool and its files. The model wrote it, so mask it before display.
	Summary string

	callID string // empty if the call cannot be approved
	store  *session.Store
}

// An approval permits the call callID until expiry.
type approval struct {
	callID string
	expiry int64 // Unix time in nanoseconds
	isOnce bool
}

// Evaluate returns the verdict of g on call, applying the approvals in store, and records a denial there.
func Evaluate(g *guard.Guard, store *session.Store, call toolcall.Call) guard.Verdict {
	verdict := g.Evaluate(call)
	if !verdict.Denied() || store == nil {
		return verdict
	}
	callID := hashCall(call)
	if verdict.IsApprovable() && consumeApproval(store, callID) {
		if verdict = g.EvaluateApproved(call); !verdict.Denied() {
			return verdict
		}
	}
	if !verdict.IsApprovable() {
		callID = ""
	}
	// Fields are separated by NUL. encoding/json would cost more than the verdict did.
	record := strings.Join([]string{strconv.FormatInt(time.Now().UnixNano(), 10), callID, verdict.Rule, call.Dir, summarizeCall(call)}, "\x00")
	store.Append(denialList, record)
	return verdict
}

// ApproveOnce approves one run of the last call that was denied in store.
func ApproveOnce(store *session.Store) error {
	return readDenial(store).saveApproval(onceTimeout, true)
}

// FindLastDenial returns the most recent denial in any session of the user.
func FindLastDenial(env process.Env) (last Denial, err error) {
	for _, store := range session.OpenAll(env) {
		if denial := readDenial(store); denial.Time.After(last.Time) {
			last = denial
		}
	}
	return last, last.checkApprovable()
}

// Approve permits any number of runs of the denied call in its session, for duration.
func (d Denial) Approve(duration time.Duration) error { return d.saveApproval(duration, false) }

func (d Denial) checkApprovable() error {
	switch {
	case d.Time.IsZero():
		return ErrNoDenial
	case d.callID == "":
		return ErrNotApprovable
	}
	return nil
}

// saveApproval replaces any earlier approval of the call, so repeating a single approval does not add runs.
func (d Denial) saveApproval(duration time.Duration, isOnce bool) error {
	if err := d.checkApprovable(); err != nil {
		return err
	}
	record := fmt.Sprint(d.callID, " ", time.Now().Add(duration).UnixNano(), " ", isOnce)
	isSaved := d.store.Update(approvalList, func(records []string) []string {
		return append(slices.DeleteFunc(records, func(other string) bool { return parseApproval(other).callID == d.callID }), record)
	})
	if !isSaved {
		return errNotSaved
	}
	return nil
}

// consumeApproval reports whether store approves the call callID, and removes the approval if it is for one run.
func consumeApproval(store *session.Store, callID string) (isApproved bool) {
	matches := func(record string) bool {
		a := parseApproval(record)
		return a.callID == callID && time.Now().UnixNano() < a.expiry
	}
	if !slices.ContainsFunc(store.Values(approvalList), matches) {
		return false
	}
	isSaved := store.Update(approvalList, func(records []string) []string {
		isApproved = slices.ContainsFunc(records, matches) // a concurrent call may have consumed it
		return slices.DeleteFunc(records, func(record string) bool { return matches(record) && parseApproval(record).isOnce })
	})
	return isApproved && isSaved
}

func parseApproval(record string) (a approval) {
	_, _ = fmt.Sscan(record, &a.callID, &a.expiry, &a.isOnce) // an invalid record has expired
	return a
}

// readDenial returns the zero Denial if store has none.
func readDenial(store *session.Store) Denial {
	fields := strings.SplitN(strings.Join(store.Values(denialList), ""), "\x00", 5)
	nanoseconds, err := strconv.ParseInt(fields[0], 10, 64)
	if err != nil || len(fields) < 5 {
		return Denial{}
	}
	return Denial{Time: time.Unix(0, nanoseconds), callID: fields[1], Rule: fields[2], Dir: fields[3], Summary: fields[4], store: store}
}

// hashCall identifies what call does. It omits the tool's name, because a host may report one call under two.
func hashCall(call toolcall.Call) string {
	hash := fnv.New128a()
	fmt.Fprintf(hash, "%q %q %q %q %q", call.Dir, strings.TrimSpace(call.Command), call.Reads, call.Patch, call.Arguments)
	for _, write := range call.Writes {
		fmt.Fprintf(hash, " %q %q %q", write.Path, write.Old, write.New)
	}
	if call.Search != nil {
		fmt.Fprintf(hash, " %q %q", call.Search.Paths, call.Search.Glob)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func summarizeCall(call toolcall.Call) string {
	summary := call.Command
	if summary == "" {
		words := slices.Concat([]string{call.Name}, call.Reads)
		for _, write := range call.Writes {
			words = append(words, write.Path)
		}
		if call.Search != nil {
			words = append(words, call.Search.Paths...)
		}
		summary = strings.Join(words, " ")
	}
	if len(summary) > maxSummaryBytes { // cut at a space, so that no part of a token escapes masking
		summary = summary[:strings.LastIndexByte(summary[:maxSummaryBytes], ' ')+1] + "..."
	}
	return summary
}
