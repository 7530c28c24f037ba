package modules

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A gitDir runs git on one repository's data. It never makes a checkout, so no filter or hook has a chance to run.
type gitDir struct {
	path string
	// transports are those that git may use, as GIT_ALLOW_PROTOCOL lists them.
	transports string
}

// gitOptions turn off what git would run by itself, whatever any configuration says.
var gitOptions = []string{
	"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false",
}

// gitEnvironment keeps git and ssh from asking for a password, and git from fetching what a partial clone lacks.
var gitEnvironment = []string{
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS_REQUIRE=never", "GCM_INTERACTIVE=never", "GIT_NO_LAZY_FETCH=1", "LC_ALL=C",
}

// repositoryVariables are set inside a git hook, and would point git at the hook's repository.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_QUARANTINE_PATH",
}

func (g gitDir) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"--git-dir", g.path}, gitOptions, args)...)
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	})
	cmd.Env = slices.Concat(inherited, gitEnvironment, []string{"GIT_ALLOW_PROTOCOL=" + g.transports})
	cmd.SysProcAttr = withoutTerminal()
	cmd.WaitDelay = time.Second
	return cmd
}

// run returns what git prints, less the last line end.
func (g gitDir) run(ctx context.Context, args ...string) (string, error) {
	output, err := g.command(ctx, args...).Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", errors.New("git: " + gitComplaint(exit))
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

// gitComplaint picks the line that says why git failed. What the server said is left out, since it may echo a password.
func gitComplaint(exit *exec.ExitError) string {
	for line := range strings.Lines(string(exit.Stderr)) {
		kind, _, _ := strings.Cut(strings.ToLower(line), ":")
		if !slices.Contains([]string{"remote", "warning", "hint"}, kind) {
			return withoutURLs(strings.TrimPrefix(strings.TrimSpace(line), "fatal: "))
		}
	}
	return exit.String()
}

// commit returns the commit that the first of some revisions names, of those that name any.
func (g gitDir) commit(ctx context.Context, revisions ...string) (id string, ok bool) {
	for _, revision := range revisions {
		if id, err := g.run(ctx, "rev-parse", "--verify", "--quiet", revision+"^{commit}"); err == nil {
			return id, true
		}
	}
	return "", false
}

// A blob is a file or a symbolic link in a commit.
type blob struct {
	id, path string
	mode     fs.FileMode
}

// blobs lists a commit's files. Submodules are left out.
func (g gitDir) blobs(ctx context.Context, commit string) ([]blob, error) {
	const linkMode = "120000"
	listing, err := g.run(ctx, "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return nil, err
	}
	var blobs []blob
	for entry := range strings.SplitSeq(listing, "\x00") {
		// An entry is "MODE TYPE ID\tPATH".
		description, path, _ := strings.Cut(entry, "\t")
		fields := strings.Fields(description)
		if len(fields) != 3 || fields[1] != "blob" {
			continue
		}
		found := blob{id: fields[2], path: path}
		if fields[0] == linkMode {
			found.mode = fs.ModeSymlink
		}
		blobs = append(blobs, found)
	}
	return blobs, nil
}

// export copies a commit's files as they are stored. `git archive` would apply filters and leave files out.
func (g gitDir) export(ctx context.Context, commit string, to *folder) error {
	blobs, err := g.blobs(ctx, commit)
	if err != nil {
		return err
	}
	var ids bytes.Buffer
	for _, b := range blobs {
		fmt.Fprintln(&ids, b.id)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := g.command(ctx, "cat-file", "--batch=%(objectsize)")
	cmd.Stdin = &ids
	output, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	err = copyBlobs(blobs, bufio.NewReader(output), to)
	stop()
	_ = cmd.Wait() // Had git failed, its output would have been short.
	return err
}

// copyBlobs reads each blob as a line with its size, its content and a line end.
func copyBlobs(blobs []blob, output *bufio.Reader, to *folder) error {
	for _, b := range blobs {
		var size int64
		if _, err := fmt.Fscanln(output, &size); err != nil {
			return fmt.Errorf("git does not have its file %q", b.path)
		}
		content := &io.LimitedReader{R: output, N: size}
		if err := to.add(b.path, b.mode, content); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, output, content.N+1); err != nil {
			return fmt.Errorf("git gave only a part of its file %q", b.path)
		}
	}
	return nil
}
