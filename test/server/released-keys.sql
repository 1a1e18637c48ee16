-- A database in which release 0.1.0 made three keys and revoked one.
BEGIN TRANSACTION;
CREATE TABLE api_keys (
      id text primary key,
      hash text not null,
      name text not null,
      is_admin integer not null,
      credits bigint check (credits >= 0),
      used bigint not null,
      rate_limit bigint,
      created_at bigint not null,
      revoked_at bigint
    );
INSERT INTO "api_keys" VALUES('d2da02b8e907','bce4ceda3f32366a35f1aabf1339811131cf0a6c45f56935dcad102d5ae4e291','agent',0,7,0,90,1798678925169,NULL);
INSERT INTO "api_keys" VALUES('71d84abba563','73296008306cbd1a049dccb8e2477da7c15fbb2e0ebffd4b9a53ce651a6d810a','ops',1,NULL,0,NULL,1798678926150,NULL);
INSERT INTO "api_keys" VALUES('4e0a4637651d','27042fe4af94480b6268f8f06c5682a3e3db681a4888a0b6878e318c24d7e670','old',0,NULL,0,NULL,1798678927330,1798678928431);
CREATE TABLE deep_jobs (
      id text primary key,
      key_id text not null,
      created_at bigint not null,
      alive_until bigint not null,
      outcome text
    );
CREATE TABLE drift_evidence (seq bigint primary key, server text not null, entry text not null);
CREATE TABLE held_calls (
      ticket text primary key,
      server text not null,
      tool text not null,
      reasons text not null,
      is_allowed integer not null,
      expires_at bigint not null
    );
CREATE TABLE migrations (name text primary key, applied_at bigint not null);
INSERT INTO "migrations" VALUES('verdicts',1798678925141);
INSERT INTO "migrations" VALUES('service',1798678925143);
INSERT INTO "migrations" VALUES('range',1798678925143);
INSERT INTO "migrations" VALUES('gateway',1798678925156);
INSERT INTO "migrations" VALUES('sealed',1798678925157);
INSERT INTO "migrations" VALUES('links',1798678925157);
CREATE TABLE pin_revisions (server text primary key, revision bigint not null);
CREATE TABLE pins (
      server text not null,
      id text not null,
      pin text not null,
      primary key (server, id)
    );
CREATE TABLE range_runs (
      token_hash text primary key,
      id text not null unique,
      key_id text not null,
      created_at bigint not null,
      format integer not null,
      revision integer not null,
      specs text not null,
      state text not null,
      current_level text
    );
CREATE TABLE rates (key_id text primary key, window_end bigint not null, requests bigint not null);
CREATE TABLE sign_in_links (hash text primary key, key_id text not null, expires_at bigint not null);
CREATE TABLE sign_ins (hash text primary key, key_id text not null, expires_at bigint not null);
CREATE TABLE taints (
      hash text not null,
      run text not null,
      is_certain integer not null,
      server text not null,
      expires_at bigint not null,
      primary key (hash, run, is_certain)
    );
CREATE TABLE verdicts (
      seq integer primary key autoincrement,
      id text not null unique,
      created_at bigint not null,
      door text not null,
      server text,
      tool text,
      key_id text,
      request_ref text,
      type text not null,
      decision text not null,
      risk_codes text not null,
      latency_ms bigint not null,
      response text not null
    , replay_slot text, fingerprint text, sealed text);
CREATE INDEX verdicts_by_time on verdicts (created_at);
CREATE INDEX verdicts_by_request_ref on verdicts (request_ref, seq) where request_ref is not null;
CREATE INDEX deep_jobs_by_time on deep_jobs (created_at);
CREATE INDEX verdicts_by_replay_slot on verdicts (replay_slot) where replay_slot is not null;
CREATE INDEX verdicts_by_key on verdicts (key_id, seq) where key_id is not null;
CREATE INDEX range_runs_by_time on range_runs (created_at);
CREATE INDEX taints_by_expiry on taints (expires_at);
DELETE FROM "sqlite_sequence";
COMMIT;
