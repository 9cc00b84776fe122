package guard

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"secrets-guard/internal/config"
	"secrets-guard/internal/filesystem"
	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/toolcall"
	"secrets-guard/rules"
)

// denyUserOnlyAction denies an action that lowers protection, which only the user may do.
func (sh *shell) denyUserOnlyAction(action string) {
	sh.deny(Verdict{
		Rule:            "self-protection",
		Reason:          action + " is for the user to do, at their own terminal. Tell them what you need and why.",
		SafeAlternative: "secretsctl status",
	})
}

// checkUserOnlyCommand denies a command that is reserved for the user or removes the installation.
func (sh *shell) checkUserOnlyCommand(program string, words []string) {
	args := words[1:]
	if slices.ContainsFunc(args, rules.PreviewFlags.Contains) {
		return
	}
	for _, reserved := range rules.UserOnlyCommands {
		if !reserved.Command.MatchesCommand(program, args) {
			continue
		}
		if o := parseOptions(args, ""); (reserved.With == "" || o.has(reserved.With)) && !o.has(reserved.Without) {
			sh.denyUserOnlyAction("lowering secrets-guard's protection, or destroying its data,")
		}
	}
	if rules.Removers.Contains(program) {
		for _, name := range parseOptions(args, "").operands {
			sh.checkRemoval(name)
		}
	}
	sh.checkUninstaller(words[0])
}

// checkUninstaller denies running the script name if it is the uninstaller of secrets-guard.
func (sh *shell) checkUninstaller(name string) {
	if rules.Uninstallers.Contains(getProgramName(name)) {
		if content, _ := filesystem.ReadLimited(sh.resolvePath(name), maxReadBytes); strings.Contains(string(content), "secretsctl") {
			sh.denyUserOnlyAction("uninstalling secrets-guard")
		}
	}
}

func (sh *shell) isInstalledFile(file string) bool {
	userFile := filepath.ToSlash(config.UserFile(sh.env))
	isUserConfig := userFile != "" && (file == userFile || file == path.Dir(userFile))
	return !sh.isRemote && (isUserConfig || sh.paths.IsInstalledFile(file))
}

// isVaultDirectory reports whether dir is the vault's, which SECRETS_GUARD_HOME can move. Its files match by name.
func (sh *shell) isVaultDirectory(dir string) bool {
	return !sh.isRemote && dir != "" && dir == filepath.ToSlash(sh.env.VaultHome())
}

// checkRemoval denies deleting or moving name if it is an installed file, the vault, or settings with managed hooks.
func (sh *shell) checkRemoval(name string) {
	file := sh.resolvePath(name)
	sh.checkProtection(toolcall.Write{Path: file, Whole: true})
	if sh.isVaultDirectory(file) {
		sh.denyUserOnlyAction("removing secrets-guard's vault")
	}
	if rules.IsAgentDirectory(path.Base(file)) {
		for _, settings := range rules.ListHookSettings() {
			sh.checkProtection(toolcall.Write{Path: path.Join(file, settings), Whole: true})
		}
	}
}

// checkProtection denies w if it changes an installed file, or removes or disables a managed hook.
func (sh *shell) checkProtection(w toolcall.Write) {
	if sh.isInstalledFile(w.Path) {
		sh.denyUserOnlyAction("changing secrets-guard's own files")
	}
	if !sh.isRemote && disablesPlugin(w) {
		sh.denyUserOnlyAction("disabling secrets-guard's plugin")
	}
	if sh.isRemote || !slices.Contains(rules.ListHookSettings(), path.Base(w.Path)) {
		return
	}
	content, _ := filesystem.ReadLimited(w.Path, maxReadBytes)
	before := string(content)
	hooks := listManagedHooks(before)
	isAgentSettings := len(hooks) > 0 || rules.IsAgentDirectory(path.Base(path.Dir(w.Path)))
	isDisabling := isAgentSettings && disablesHooks(w.New) && !disablesHooks(before)
	if isDisabling || len(hooks) > 0 && dropsHook(w, before, hooks) {
		sh.denyUserOnlyAction("removing or disabling secrets-guard's hooks")
	}
}

// disablesPlugin reports whether w adds an entry that turns the plugin off to OpenCode's settings.
func disablesPlugin(w toolcall.Write) bool {
	containsDisabler := func(text string) bool {
		return slices.ContainsFunc(rules.PluginDisablers, func(entry string) bool { return strings.Contains(text, entry) })
	}
	if !rules.PluginSettings.Contains(path.Base(w.Path)) || !containsDisabler(w.New) {
		return false
	}
	content, _ := filesystem.ReadLimited(w.Path, maxReadBytes)
	return !containsDisabler(string(content))
}

func disablesHooks(text string) bool {
	return rules.HookDisablers.Match(strings.NewReplacer(" ", "", "\t", "", "\n", "", `"`, "", "'", "").Replace(strings.ToLower(text)))
}

func dropsHook(w toolcall.Write, before string, hooks map[string]bool) bool {
	var after string
	switch {
	case taint.HasMarker(w.New) || !w.Whole && w.Old == "": // the new content is unknown, or nothing is replaced
		return false
	case w.Whole:
		after = w.New
	case strings.Contains(before, w.Old):
		after = strings.ReplaceAll(before, w.Old, w.New)
	default: // a patch's scattered lines, or a loose match
		return strings.Count(w.Old, "secrets-") > strings.Count(w.New, "secrets-")
	}
	kept := listManagedHooks(after)
	return slices.ContainsFunc(slices.Collect(maps.Keys(hooks)), func(hook string) bool { return !kept[hook] })
}

// listManagedHooks returns the secrets-guard handlers in settings, each with its event and matcher.
func listManagedHooks(settings string) map[string]bool {
	hooks := map[string]bool{}
	for event, groups := range gjson.Get(settings, "hooks").ForEach {
		for _, group := range groups.Array() {
			for _, handler := range append(group.Get("hooks").Array(), group) {
				line := handler.Get("command").Str + handler.Get("exec").Str + handler.Get("args|@ugly").Raw
				if rules.HookCommands.Match(line) {
					hooks[event.Str+" "+group.Get("matcher").Str+" "+line] = true
				}
			}
		}
	}
	return hooks
}
