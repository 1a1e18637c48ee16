import { type Arguments, names } from "./command.js";

const CONTAINERS = `-H --host -c --context --config -l --log-level --file -p --project-name --profile --env-file
  --project-directory -e --env -u --user -w --workdir -v --volume --mount --name --network --net --publish --platform
  --entrypoint --label -m --memory --cpus --add-host --cap-add --cap-drop --device --gpus -h --hostname --restart --pid
  --security-opt --tmpfs --pull --shm-size --ulimit --filter --index --detach-keys`;
const CLUSTERS = `-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server --token --as -c
  --container -l --selector -o --output -f --filename -k --grace-period --timeout --request-timeout`;
const SEARCHES = `-e --regexp -f --file -A -B -C -m --max-count --include --exclude --exclude-dir -g --glob --type`;

/** The options that take the next word as their value, for the programs whose operands matter. */
const VALUED: Readonly<Record<string, string>> = {
  git: `-C -c --git-dir --work-tree --namespace --config-env -m --message -o --push-option --source -e --exclude -b -B
    --grep`,
  gh: "-R --repo -b --body -t --title -n --notes -F --body-file -X --method -H --header -f -q --jq --input",
  "docker podman nerdctl docker-compose podman-compose": CONTAINERS,
  "kubectl oc helm": CLUSTERS,
  "aws gcloud az": "--profile --region --endpoint-url --output --query --project --zone --subscription -g -n",
  "grep egrep fgrep rg ag": SEARCHES,
  sed: "-e --expression -f --file",
  "awk gawk": "-F -v -f",
  curl: `-o --output -d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form -T --upload-file -H
    --header -X --request -u --user -A --user-agent -e --referer -b --cookie -c --cookie-jar -w --write-out -m --max-time
    --connect-timeout --retry -x --proxy -K --config --cacert --cert -E --key --url -D --proto --resolve --netrc-file`,
  wget: `-O --output-document -o -P --directory-prefix --post-file --post-data --body-file --body-data --header -U -T -t
    --method`,
  "iwr irm invoke-webrequest invoke-restmethod": "-outfile -infile -method -body -headers -contenttype",
  ssh: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w",
  "scp sftp": "-c -F -i -J -l -o -P -S",
  rsync: "-e --rsh --exclude --include --exclude-from --filter",
  "nc ncat netcat": "-e -c --exec --sh-exec -p -s -w -q -x",
  "mail mailx mutt": "-s -a -A",
  "cp mv install ln": "-t --target-directory -m",
  truncate: "-s --size -r",
  shred: "-n -s",
  "head tail": "-n -c",
  "remove-item ri": "-erroraction -filter -include -exclude",
  "pip pip3": "-r --requirement -e --editable -c -i --index-url --extra-index-url -t --target",
  "npm pnpm yarn bun": "--prefix -C --dir --cwd --filter --workspace --registry",
  make: "-C -f",
  sudo: "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U",
  "doas runuser su": "-u -g -s -c --command",
  env: "-u --unset -C --chdir -S --split-string",
  timeout: "-s --signal -k --kill-after",
  "nice ionice": "-n --adjustment -c",
  stdbuf: "-i -o -e",
  "time strace ltrace": "-f -o -e -p",
  exec: "-a",
  flock: "-w --timeout -E -c --command",
  watch: "-n --interval",
  sshpass: "-p -f",
  nsenter: "-t --target",
  wsl: "-d --distribution -u --user",
  "xargs parallel": "-I -n -P -L -d -E -s -a -j --max-args --max-procs --delimiter",
  "npx bunx pnpx uvx": "-p --package -c --call --from --with",
  "uv poetry pipenv pdm conda":
    "--with --python -p --project --directory --extra --group -n --name --env-file",
  "sh bash zsh dash ksh ash fish": "-o -O --rcfile --init-file",
  python: "-c -m -W -X",
  "node nodejs tsx": "-e --eval -p --print -r --require --import --loader --env-file",
  "perl ruby osascript lua rscript": "-e -E -I",
  php: "-r -d",
};

const valuedOptions = new Map(
  Object.entries(VALUED).flatMap(([programs, options]) => {
    const valued = names(options);
    return programs.split(" ").map((program) => [program, valued] as const);
  }),
);

/** PowerShell's common parameters, which are words rather than runs of letters even after `rm` or `del`. */
const PARAMETER = /^-(?:force|recurse|whatif|confirm|verbose|erroraction|(?:literal)?path|filter)(?::|$)/i;
/** Programs whose options are whole words after one dash. */
const WORD_OPTIONS =
  /^(?:terraform|tofu|terragrunt|find|iwr|irm|ri|(?:get|set|add|remove|clear|invoke|stop|restart|disable|format)-\w+)$/;
/** Programs of cmd, whose options start with a slash. */
const SLASH_OPTIONS = names(
  "rd rmdir del erase format reg cipher vssadmin bcdedit shutdown schtasks net robocopy",
);

/** `python3.12` takes the options of `python`. */
export function familyOf(program: string): string {
  return /^(?:python|pypy)[\d.]*$|^py$/.test(program) ? "python" : program;
}

/**
 * Sorts arguments into flags and operands, in whatever order they come. A wrapper's options end after `leading`
 * operands, and `rest` is where the wrapped command starts.
 */
export function readArguments(
  program: string,
  args: readonly string[],
  leading = Infinity,
): Arguments & { readonly rest: number } {
  const valued = valuedOptions.get(familyOf(program));
  const flags = new Map<string, string[]>();
  const operands: string[] = [];
  const add = (flag: string, value?: string): void => {
    if (!flags.has(flag)) flags.set(flag, []);
    if (value !== undefined) flags.get(flag)!.push(value);
  };
  let hasEnded = false;
  let at = 0;
  for (; at < args.length; at++) {
    const arg = args[at]!;
    if (SLASH_OPTIONS.has(program) && /^(?:\/[a-z]{1,2}(?::[^/]*)?)+$/i.test(arg)) {
      for (const [flag] of arg.toLowerCase().matchAll(/\/[a-z]+/g)) add(flag);
    } else if (hasEnded || !/^-./s.test(arg)) {
      if (operands.length >= leading) break;
      operands.push(arg);
    } else if (arg === "--") {
      hasEnded = true;
    } else if (arg.startsWith("--") || WORD_OPTIONS.test(program) || PARAMETER.test(arg)) {
      const end = arg.search(/[=:]|$/);
      const flag = arg.slice(0, end).toLowerCase();
      add(flag, end < arg.length ? arg.slice(end + 1) : valued?.has(flag) ? args[++at] : undefined);
    } else {
      // Compose's -f names a file only in front of its subcommand; later it means "force".
      const isComposeFile =
        arg === "-f" && /\.ya?ml$/.test(args[at + 1] ?? "") && /docker|podman/.test(program);
      for (let letter = 1; letter < arg.length; letter++) {
        const flag = `-${arg[letter]!}`;
        const takesValue = isComposeFile || (valued?.has(flag) === true && !isSwitch(flag, operands));
        add(flag, takesValue ? arg.slice(letter + 1) || args[++at] : undefined);
        if (takesValue) break;
      }
    }
  }
  return { flags, operands, rest: at };
}

/** `-v` mounts a volume after `docker run`, but takes no value after `down` or `rm`. */
function isSwitch(flag: string, operands: readonly string[]): boolean {
  return flag === "-v" && operands.slice(0, 2).some((word) => word === "down" || word === "rm");
}

/** Whether one of these flags is there. A long one may be cut short, as Git, GNU tools and PowerShell allow. */
export function hasFlag({ flags }: Arguments, wanted: string): boolean {
  return wanted.split(" ").some((flag) => {
    for (let end = flag.length; end >= Math.min(flag.length, 4); end--)
      if (flags.has(flag.slice(0, end))) return true;
    return false;
  });
}

export function valuesOf({ flags }: Arguments, wanted: string): string[] {
  return wanted.split(" ").flatMap((flag) => flags.get(flag) ?? []);
}
