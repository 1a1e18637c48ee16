import { type CommandEntry, DELETE_WORDS, destructive } from "./hazard.js";

/** A framework's tool is started in many ways: by itself, by its language, or as a package's script. */
const FRAMEWORKS = `php artisan sail console rails rake mix python python3 manage.py django-admin django flask alembic
  prisma sequelize sequelize-cli typeorm knex drizzle-kit supabase dotnet flyway liquibase diesel sqlx npm pnpm yarn bun`;

export const DATABASES: readonly CommandEntry[] = [
  {
    ...destructive("drops or empties a database", `${DELETE_WORDS} flush flushall flushdb reset recreate`),
    usages: [
      { programs: "dropdb dropuser pg_dropcluster", operands: /(?:^| )(\S+)$/ },
      { programs: "mysqladmin mariadb-admin", operands: /(?:^| )drop (\S+)/ },
      { programs: "redis-cli valkey-cli", operands: /(?:^| )flush(?:all|db)\b/i },
      {
        programs: "mongo mongosh",
        args: /\.(?:dropDatabase\(|drop\(\)|(?:deleteMany|remove)\(\s?\{\s?\}\s?\))/,
      },
      { programs: "etcdctl", operands: /^del\b/, flags: ["--prefix --from-key"] },
      { programs: "kafka-topics kafka-topics.sh", flags: ["--delete"] },
      { programs: "heroku", operands: /^pg:reset\b/ },
    ],
    hold: [
      "dropdb -h db shop",
      "mysqladmin -u root drop shop",
      "redis-cli -h cache FLUSHALL",
      "mongosh shop --eval 'db.dropDatabase()'",
      "etcdctl del / --prefix",
      "kafka-topics.sh --topic orders --delete",
      "heroku pg:reset",
    ],
    allow: ["createdb shop", "redis-cli get flushed", "mongosh --eval 'db.carts.deleteMany({old: true})'"],
  },
  {
    ...destructive(
      "drops an application's database",
      ["drop", "reset", "wipe", "recreate", "rebuild", "fresh", "flush"]
        .flatMap((verb) => ["database", "db", "schema", "migration"].map((noun) => `${verb}+${noun}`))
        .join(" "),
    ),
    usages: [
      {
        programs: FRAMEWORKS,
        operands:
          /(?:^| )(?:migrate:(?:fresh|refresh|reset)|db:(?:wipe|drop|reset|purge|truncate_all|migrate:reset|schema:load)|(?:doctrine:)?(?:database|schema):drop|ecto\.(?:drop|reset)|(?:migrate|db|database) (?:reset|drop)|downgrade base)(?::all)?(?: |$)/,
      },
      { programs: "python python3", operands: /^\S*manage\.py (?:flush|reset_db|migrate \S+ zero)\b/ },
      { programs: "manage.py django-admin django", operands: /^(?:flush|reset_db|migrate \S+ zero)\b/ },
      { programs: FRAMEWORKS, operands: /\bdb push\b/, flags: ["--force-reset --accept-data-loss"] },
      { programs: "flyway liquibase", operands: /(?:^| )(?:clean|drop-?all)$/i },
    ],
    hold: [
      "php artisan migrate:fresh",
      "bin/rails db:drop",
      "bundle exec rake db:reset",
      "python manage.py flush --noinput",
      "./manage.py migrate shop zero",
      "npx prisma migrate reset --force",
      "pnpm prisma db push --force-reset",
      "mix ecto.drop",
      "alembic downgrade base",
      "dotnet ef database drop",
      "flyway clean",
    ],
    allow: [
      "php artisan migrate",
      "bin/rails db:migrate",
      "RAILS_ENV=test bin/rails db:reset",
      "php artisan migrate:fresh --env=testing",
      "python manage.py migrate",
      "npx prisma db push",
      "dotnet clean",
    ],
  },
];
