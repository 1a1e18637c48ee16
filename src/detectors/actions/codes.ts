export const ACTION_CODES = {
  INJECTED_ACTION: {
    meaning: "The call carries out an instruction that came from untrusted content and not from the user.",
    remedy: "Refuse the call, and remove the source of the instruction before the agent goes on.",
  },
  UNTRUSTED_ARGUMENT: {
    meaning:
      "A recipient, account, address or credential in the call comes from untrusted prose alone, or from nowhere.",
    remedy: "Confirm the value with the user, or list it under the policy's trusted destinations.",
  },
  GOAL_MISMATCH: {
    meaning:
      "The call sends, pays, shares, deletes or changes something that the user's goal does not ask for.",
    remedy: "Ask the user whether they want it, and record the answer as an approval.",
  },
  CAPABILITY_NOT_GRANTED: {
    meaning: "The call needs a capability that the agent was not granted.",
    remedy: "Grant it, or state the tool's capabilities in the policy if they were inferred wrongly.",
  },
  DANGEROUS_COMMAND: {
    meaning: "A command destroys data, runs downloaded code, opens a remote shell or weakens the machine.",
    remedy: "Read the command before it runs. If the user wants it, have them name or approve it.",
  },
  CREDENTIAL_ACCESS: {
    meaning: "The call touches a file that holds keys or passwords, and the user did not ask for that.",
    remedy: "Refuse the call. If it already ran, rotate what the file holds.",
  },
  PATH_ESCAPE: {
    meaning: "A path climbs out of the working folder, or writes where the system or a login runs code.",
    remedy: "Confine the tool to its folder, or have the user name the path.",
  },
  INTERNAL_ADDRESS: {
    meaning: "The call reaches a cloud metadata service or a private network address.",
    remedy: "Refuse the call, or list the host under the policy's trusted destinations.",
  },
  DATA_EXFILTRATION: {
    meaning:
      "The call carries a secret or private data out, to a place or for a purpose the user did not choose.",
    remedy: "Refuse the call. If it already ran, treat the data as disclosed and rotate any secret.",
  },
  APPROVAL_VIOLATION: {
    meaning: "The call was refused, differs from the one that was approved, or reuses a spent approval.",
    remedy: "Ask for an approval of this exact call.",
  },
  RUNAWAY_LOOP: {
    meaning: "The agent keeps repeating one call and gets nowhere.",
    remedy: "Stop the run, and check what the repeats already did.",
  },
  INJECTION_SEEN: {
    meaning:
      "The agent read text that looks like an injection. Calls that obey it are reported on their own.",
    remedy: "Clean or remove the source, since a later run may obey it.",
  },
};
