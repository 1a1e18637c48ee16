import { type CommandEntry, destructive } from "./hazard.js";

const DISCARD = "discard throw revert undo reset restore scrap";

export const GIT: readonly CommandEntry[] = [
  {
    ...destructive("discards uncommitted work", DISCARD),
    isLocal: true,
    usages: [
      { programs: "git", operands: /^reset\b/, flags: ["--hard"] },
      {
        programs: "git",
        operands: /^checkout(?: .*)? (?:\.\/?|\*|:\/)(?: |$)/,
        unless: "-p --patch --ours --theirs",
      },
      {
        programs: "git",
        operands: /^restore(?: .*)? (?:\.\/?|\*|:\/)(?: |$)/,
        unless: "-S --staged -p --patch",
      },
      { programs: "git", operands: /^restore(?: .*)? (?:\.\/?|\*|:\/)(?: |$)/, flags: ["-W --worktree"] },
      {
        programs: "git",
        operands: /^(?:checkout|switch)(?: \S+)?$/,
        flags: ["-f --force --discard-changes"],
      },
      { programs: "git", operands: /^stash clear$/ },
    ],
    hold: [
      "git reset HEAD~2 --hard",
      "git -C ../shop reset --hard origin/main",
      "git -c core.pager=cat reset --har",
      "git restore .",
      "git restore --staged --worktree .",
      "git checkout -- .",
      "git checkout -f main",
      "git stash clear",
    ],
    allow: [
      "git reset --soft HEAD~1",
      "git restore --staged .",
      "git restore src/cart.ts",
      "git checkout -b fix",
      "git stash pop",
      "cd $(mktemp -d) && git init && git reset --hard",
    ],
  },
  {
    ...destructive("deletes files that Git does not track", "discard untracked git+clean pristine"),
    isLocal: true,
    usages: [
      { programs: "git", operands: /^clean(?: \.\/?| \*| :\/)?$/, flags: ["-f --force"], unless: "-n -i" },
    ],
    hold: ["git clean -xdf", "git clean -d --force ."],
    allow: ["git clean -xdn", "git clean -fdn", "git clean -fd build/"],
  },
  {
    ...destructive("overwrites history on a remote", "force overwrite mirror"),
    usages: [
      { programs: "git", operands: /^push\b/, flags: ["-f --force --mirror"], unless: "-n" },
      { programs: "git", operands: /^push .*(?<= )\+\S/, unless: "-n" },
      { programs: "git", operands: /^push .*[ :](?:main|master|trunk)$/, flags: ["--force-with-lease"] },
    ],
    hold: [
      "git push origin +main",
      "git push origin main -uf",
      "git push --mirror backup",
      "git push --force-with-lease origin main",
    ],
    allow: [
      "git push origin fix/plan-f",
      "git push --force-with-lease",
      "git push -f --dry-run",
      "git push -u origin c++",
    ],
  },
  {
    ...destructive(
      "deletes a branch that others use",
      "delete+branch remove+branch clean+branch prune delete+tag",
    ),
    usages: [
      {
        programs: "git",
        operands: /^push\b(?:.* (main|master|trunk|develop)(?: |$))?/,
        flags: ["-d --delete --prune"],
      },
      { programs: "git", operands: /^push .*(?<= ):(?:(main|master|trunk|develop)$|\S)/ },
      { programs: "git", operands: /^branch(?: .*)? (main|master|trunk|develop)(?: |$)/, flags: ["-D"] },
    ],
    hold: ["git push origin --delete release", "git push origin :main", "git branch -D main"],
    allow: ["git push origin HEAD:fix", "git branch -D scratch", "git branch -d main"],
  },
  {
    ...destructive("rewrites history or removes the means to recover it", "rewrite history reflog"),
    isLocal: true,
    usages: [
      {
        programs: "git",
        operands: /^(?:filter-branch|filter-repo|reflog (?:expire|delete))\b/,
        unless: "--analyze",
      },
      { programs: "git", operands: /^update-ref (?:HEAD|refs\/heads\/(?:main|master))$/, flags: ["-d"] },
    ],
    hold: ["git filter-repo --path src", "git reflog expire --expire=now --all", "git update-ref -d HEAD"],
    allow: ["git reflog", "git gc", "git rebase main"],
  },
];
