import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { MAX_AMOUNT, MAX_KEY_NAME } from "../../src/server/defaults.js";
import { post, useAction, useGet, useRevision } from "./api.js";
import { numberOf, timeOf } from "./format.js";
import { Badge, Dialog, focusHeading, Form, Header, Loaded, Problem, Table } from "./parts.js";
import { linkTo, type PageProps } from "./route.js";
import type { Key } from "./types.js";

type Step =
  | { kind: "create" }
  | { kind: "created"; token: string }
  | { kind: "revoke"; key: Key }
  /** The nonce makes a retry from the same dialog count once. */
  | { kind: "topup"; key: Key; nonce: string };
type Fields = Partial<Record<string, string>>;

const PATH = "/api/v1/keys";

export function Keys({ about }: PageProps): VNode {
  const { tick, refresh } = useRevision();
  const [step, setStep] = useState<Step>();
  const list = useGet<{ keys: Key[] }>(PATH, {}, tick);
  const current = (key: Key): Key => list.value?.keys.find(({ id }) => id === key.id) ?? key;
  // A revoked key's buttons go, and the focus would go with them.
  useEffect(() => {
    if (document.activeElement === document.body) focusHeading();
  }, [list.value?.keys.filter(({ revokedAt }) => revokedAt !== null).length]);
  const close = (): void => go();

  /** Also after a request that failed, as only its reply may have been lost. */
  function go(next?: Step): void {
    setStep(next);
    refresh();
  }
  async function create({ name, admin, credits, rateLimit, policy }: Fields): Promise<void> {
    const amountOf = (typed?: string): number | null => (typed ? Number(typed) : null);
    const { token } = await post<{ token: string }>(PATH, {
      name,
      admin: admin !== undefined,
      credits: amountOf(credits),
      rateLimit: amountOf(rateLimit),
      policy: policy || null,
    });
    go({ kind: "created", token });
  }
  async function change(path: string, body?: object, headers?: object): Promise<void> {
    await post(`${PATH}/${path}`, body, headers).finally(refresh);
    close();
  }

  return (
    <>
      <Header title="Keys" lead="Give each agent its own, so that you can limit it, follow it and stop it.">
        <button class="primary" onClick={() => setStep({ kind: "create" })}>
          New key
        </button>
        <button onClick={refresh}>Refresh</button>
      </Header>
      <Loaded from={list}>
        {({ keys }) => (
          <Table
            label="Keys"
            rows={keys.toSorted((a, b) => Number(a.revokedAt !== null) - Number(b.revokedAt !== null))}
            cellsOf={(key) => cellsOf(key, key.id === about.key.id, go)}
          />
        )}
      </Loaded>
      {step?.kind === "create" && (
        <Question title="New key" verb="Create" onSubmit={create} onClose={close}>
          <label class="field">
            Name
            <input name="name" maxLength={MAX_KEY_NAME} autocomplete="off" required />
          </label>
          <label class="field">
            Credits, one for each verdict
            <input name="credits" type="number" min={0} max={MAX_AMOUNT} placeholder="unlimited" />
          </label>
          <label class="field">
            Requests a minute
            <input
              name="rateLimit"
              type="number"
              min={1}
              max={MAX_AMOUNT}
              placeholder="the service's limit"
            />
          </label>
          <label class="field">
            Policy
            <select name="policy">
              <option value="">not bound: {about.policies[0]}, unless a request names another</option>
              {about.policies.map((id) => (
                <option value={id}>{id}</option>
              ))}
            </select>
          </label>
          <label>
            <input name="admin" type="checkbox" /> Admin: may use this console, manage keys and approve tools
          </label>
        </Question>
      )}
      {step?.kind === "created" && <Created token={step.token} onClose={close} />}
      {step?.kind === "topup" && (
        <Question
          title="Top up"
          verb="Add credits"
          onSubmit={({ credits }) =>
            change(`${step.key.id}/topup`, { credits: Number(credits) }, { "idempotency-key": step.nonce })
          }
          onClose={close}
        >
          <p>
            <bdi class="name">{step.key.name || step.key.id}</bdi> has{" "}
            {numberOf(current(step.key).credits ?? 0)} left.
          </p>
          <label class="field">
            Credits to add
            <input name="credits" type="number" min={1} max={MAX_AMOUNT} required />
          </label>
        </Question>
      )}
      {step?.kind === "revoke" && (
        <Question
          title="Revoke this key?"
          verb="Revoke"
          onSubmit={() => change(`${step.key.id}/revoke`)}
          onClose={close}
        >
          <p>
            <bdi class="name">{step.key.name || step.key.id}</bdi> stops working at once, and for good.
          </p>
          {step.key.id === about.key.id && (
            <p class="notice warn">
              You are signed in with it. To get back in, you will need another admin key:{" "}
              <code>bartizan keys create --admin</code>
            </p>
          )}
        </Question>
      )}
    </>
  );
}

function cellsOf(key: Key, isOwn: boolean, onStep: (step: Step) => void): Record<string, ComponentChildren> {
  const { id, name, admin, credits, used, rateLimit, policy, createdAt, revokedAt } = key;
  return {
    Key: (
      <div class="wraps">
        <bdi>{name || "unnamed"}</bdi> {isOwn && <small>(you)</small>}
        <br />
        <code class="faint">{id}</code>
        {policy !== null && (
          <>
            <br />
            <small>policy {policy}</small>
          </>
        )}
      </div>
    ),
    State: (
      <>
        <Badge word={revokedAt === null ? "active" : "revoked"} /> {admin && <Badge word="admin" />}
      </>
    ),
    "Credits left":
      credits === 0 ? <Badge word="block">0</Badge> : credits === null ? "unlimited" : numberOf(credits),
    Used: used === 0 ? 0 : <a href={linkTo("activity", { keyId: id, last: "30 days" })}>{numberOf(used)}</a>,
    Rate: rateLimit === null ? "default" : `${numberOf(rateLimit)}/min`,
    Created: timeOf(createdAt),
    Actions: revokedAt === null && (
      <div class="buttons">
        <button class="danger" onClick={() => onStep({ kind: "revoke", key })}>
          Revoke
        </button>
        {credits !== null && (
          <button
            onClick={() =>
              onStep({ kind: "topup", key, nonce: crypto.getRandomValues(new Uint8Array(16)).join("-") })
            }
          >
            Top up
          </button>
        )}
      </div>
    ),
  };
}

function Question({
  title,
  verb,
  onSubmit,
  onClose,
  children,
}: {
  title: string;
  verb: string;
  onSubmit: (fields: Fields) => Promise<void>;
  onClose: () => void;
  children: ComponentChildren;
}): VNode {
  const { run, error } = useAction();
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={(fields) => run(() => onSubmit(fields))}>
        {children}
        <Problem error={error} />
        <div class="row actions">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button class="primary">{verb}</button>
        </div>
      </Form>
    </Dialog>
  );
}

function Created({ token, onClose }: { token: string; onClose: () => void }): VNode {
  const [isCopied, setCopied] = useState(false);
  const { run, error } = useAction();
  return (
    <Dialog title="Copy the key now" onClose={onClose}>
      <p>Only its hash is kept, so it cannot be shown again.</p>
      <pre class="token">{token}</pre>
      <Problem error={error} />
      <div class="row actions">
        {/* Browsers offer the clipboard only over HTTPS and on loopback. */}
        {isSecureContext && (
          <button onClick={() => run(() => navigator.clipboard.writeText(token).then(() => setCopied(true)))}>
            {isCopied ? "Copied" : "Copy"}
          </button>
        )}
        <button class="primary" onClick={onClose}>
          Done
        </button>
      </div>
    </Dialog>
  );
}
