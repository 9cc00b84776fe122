package guard

import (
	"path"
	"slices"
	"strings"

	"secrets-guard/internal/guard/taint"
	"secrets-guard/internal/secretpath"
	"secrets-guard/internal/text/wordset"
	"secrets-guard/internal/toolcall"
	"secrets-guard/shellparse"
)

// runCopy models cp and similar programs. The target may be a file or a directory, so both paths receive the text.
func (sh *shell) runCopy(program string, args []string) {
	valueFlags := wordset.Set("-t --target-directory")
	switch program {
	case "install":
		valueFlags += " -m -o -g"
	case "rsync":
		valueFlags = "-e --exclude --include"
	case "scp":
		valueFlags = "-P -o -i"
	}
	isCmdletAlias := sh.dialect == shellparse.PowerShell && (program == "cp" || program == "mv")
	if isCmdletAlias || wordset.Set("copy-item move-item copy move cpi mi").Contains(program) {
		valueFlags = "-destination"
	}
	o := sh.parseForDialect(args, valueFlags)
	sources := slices.Concat(o.operands, slices.DeleteFunc(o.getValues("-t --target-directory -destination"), func(name string) bool { return name == "" }))
	if len(sources) < 2 {
		return
	}
	sources, target := sources[:len(sources)-1], sources[len(sources)-1]
	if target == "-" {
		target = "/dev/stdout"
	}
	for _, source := range sources {
		if host, remotePath, isRemote := strings.Cut(source, ":"); isRemote && len(host) > 1 {
			source = remotePath
		}
		if isMove(program) {
			sh.checkRemoval(source)
		}
		text := sh.readFile(source)
		sh.recordCopies(program, o, source, target)
		if _, isDevice := sh.lookupDevice(target); !isDevice && !secretpath.IsGlob(source) {
			inDirectory := path.Join(target, path.Base(source))
			if sh.isDirectory(target) {
				sh.checkMaskWrite(toolcall.Write{Path: sh.resolvePath(inDirectory), New: text, Whole: true})
			}
			sh.getFileState(inDirectory).isReplaced = true
			sh.getFileState(inDirectory).written.WriteString(taint.Extract(text))
		}
		sh.write(sh.createFile(target, len(sources) > 1), text)
	}
}

// runTee models tee, Tee-Object and sponge, which prints only if args name no file.
func (sh *shell) runTee(program string, args []string) {
	o := sh.parseForDialect(args, "")
	appends := o.has("-a --append -append")
	var outputs []*stream
	for _, name := range o.operands {
		outputs = append(outputs, sh.openOutput(name, appends))
		if program == "tee" && !appends {
			sh.checkConcurrentRead(name)
		}
	}
	text := sh.readStdin()
	for _, output := range outputs {
		sh.write(output, text)
	}
	if program != "sponge" || len(o.operands) == 0 {
		sh.print(text)
	}
}

func (sh *shell) runDd(args []string) {
	from, to := "-", ""
	for _, arg := range args {
		if name, ok := strings.CutPrefix(arg, "if="); ok {
			from = name
		} else if name, ok := strings.CutPrefix(arg, "of="); ok {
			to = name
		}
	}
	text := sh.taints.Transform(sh.readFile(from))
	if to != "" && slices.ContainsFunc(args, wordset.Set("conv=*notrunc*").Match) && slices.ContainsFunc(args, wordset.Set("oflag=*append*").Match) {
		sh.write(sh.createFile(to, true), text)
	} else {
		sh.printTo(to, text)
	}
}

// runTar prints the files that tar archives to stdout, or extracts with -O.
func (sh *shell) runTar(args []string) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args = slices.Concat([]string{"-" + args[0]}, args[1:])
	}
	o := parseOptions(args, "-f -C -X -T --file --directory --exclude")
	var text string
	for _, name := range o.operands {
		text = taint.Extract(text, sh.readTree(name))
	}
	switch {
	case o.has("-c --create"):
		sh.printTo(o.getValue("-f --file"), sh.taints.Transform(text))
	case o.has("-O --to-stdout"):
		sh.print(text + taint.Extract(sh.readFiles(o.getValues("-f --file"))))
	default:
		sh.recordTarExtraction(o)
		sh.readStdin()
	}
}
