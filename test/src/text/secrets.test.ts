import fc from "fast-check";
import { expect, it } from "vitest";
import { maskLine } from "../../../src/ledger/mask-line.ts";
import { SHAPES } from "../../../src/text/secrets/shapes.ts";
import { SYNTAXES } from "../../../src/text/secrets/syntax.ts";
import { mask } from "../../../src/text/secrets.ts";
import { ANY_VALUE, NO_WORD, ORDINARY, RANDOM_VALUE } from "./secret-forms.ts";

// Joined here, so that no scanner takes this file for a leak.
const made = (...parts) => parts.join("");
const BODY = "Zq7Lm2Xv9Kd4Rt8Wn3Bc6Hy1Jf5Gs0Pa";

const RANDOM = [BODY, "wJq7rXUtnFEMI/K7MDxNG+bPxRfiCYzq8Lm2Xv9K"];
const MIXED = ["hunter2x9", "S3cr3t!pw", "9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d", "a3f9c1d27be04a6f8c51d9e2", ...RANDOM];

it.each([
  ...ANY_VALUE.map((form) => [form, ["swordfish", ...MIXED]]),
  ...NO_WORD.map((form) => [form, MIXED]),
  ...RANDOM_VALUE.map((form) => [form, RANDOM]),
])("masks the secret, and nothing else, in %j", (form, secrets) => {
  for (const secret of secrets) expect(mask(form.replace("§", secret))).toBe(form.replace("§", "[redacted]"));
});

it.each(SHAPES.flatMap(([keyword, shapes]) => shapes.map((shape) => ({ keyword, ...shape }))))(
  "the shape $example fits its example",
  ({ keyword, example, pattern }) => {
    const text = example.replace("§", example.includes("postgres") ? "app:a/b" : BODY);
    expect(text).toMatch(keyword);
    expect(text).toMatch(new RegExp(pattern));
    expect(mask(text)).toBe(example.includes("§") ? example.replace("§", "[redacted]") : "[redacted]");
  },
);

it.each(SYNTAXES)("the syntax $example fits its example", ({ example, between, trust }) => {
  const secret = trust === "sure" || trust === "fair" ? "swordfish" : "hunter2x9";
  expect(example.replace("§", secret)).toMatch(new RegExp(between));
  expect(mask(example.replace("§", secret))).toBe(example.replace("§", "[redacted]"));
});

it.each([
  ["APP_KEY=base64:§=", "APP_KEY=[redacted]"],
  ["PASSWORD=пароль-§", "PASSWORD=[redacted]"],
  ['password: "密码§"', 'password: "[redacted]"'],
  [`token: ${"§".repeat(50)} next`, "token: [redacted] next"],
  ["with credentials admin:§", "with credentials [redacted]"],
  ["with credentials admin:hunter2", "with credentials admin:[redacted]"],
  ["creds: bob/hunter2", "creds: bob/[redacted]"],
  ["dbpassword=abc123", "dbpassword=[redacted]"],
  ["https://TOKEN@host/x", "https://[redacted]@host/x"],
  ["postgres://app:p@ss@db:5432/x", "postgres://[redacted]@db:5432/x"],
  ["export MY_SECRET_KEY='two words' && run", "export MY_SECRET_KEY='[redacted]' && run"],
  ['API_TOKEN="a b" run', 'API_TOKEN="[redacted]" run'],
  ["GET /x?access_token=abc&page=2", "GET /x?access_token=[redacted]&page=2"],
  ['{"password": "hunter two", "n": 1}', '{"password": "[redacted]", "n": 1}'],
  ["{'api_key': 'abc'}", "{'api_key': '[redacted]'}"],
  ['{"command":"PASSWORD=\\"a b\\" run"}', '{"command":"PASSWORD=\\"[redacted]\\" run"}'],
  ['{"command":"TOKEN=abc\\nrun"}', '{"command":"TOKEN=[redacted]\\nrun"}'],
  ["curl -H 'Authorization: Bearer abc.def' x", "curl -H 'Authorization: Bearer [redacted]' x"],
  ["Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic [redacted]"],
  [`sent bearer ${BODY}`, "sent bearer [redacted]"],
  ["password: hunter22", "password: [redacted]"],
  ["login --token abc123def", "login --token [redacted]"],
  ["curl -u admin:hunter2 https://x", "curl -u admin:[redacted] https://x"],
  ["password=$ecret!x", "password=[redacted]"],
  [made("key -----BEGIN RSA PRIVATE", " KEY-----\nabc\n-----END RSA PRIVATE KEY----- end"), "key [redacted] end"],
  [made("cut -----BEGIN PRIVATE", " KEY-----\nabc…"), "cut [redacted]"],
  [made("https://hooks.slack.com/services/", "T0/B0/", BODY), "https://hooks.slack.com/services/[redacted]"],
  [made('"line\\n', "ghp", `_${BODY}"`), '"line\\n[redacted]"'],
  ...["ghp_", "github_pat_", "glpat-", "xoxb-", "xapp-", "sk-", "sk-ant-", "sk_live_", "npm_", "hf_", "AIza"].map(
    (prefix) => [`got ${prefix}${BODY} back`, "got [redacted] back"],
  ),
  [`\x1b[31mghp_${BODY}\x1b[0m`, "[redacted]"],
  [`"\\u001b[31mghp_${BODY}"`, '"\\u001b[31m[redacted]"'],
  ["\x1b[1mpassword\x1b[0m=hunter2", "password=[redacted]"],
  ["password: \x1b[32m'hunter two'\x1b[39m", "password: '[redacted]'"],
  ...["tvly-", "pplx-", "GOCSPX-", "dckr_pat_", "hvs.", "lsv2_pt_"].map((prefix) => [prefix + BODY, "[redacted]"]),
  ...[
    "DB_PASS=§ ./run",
    "MYSQL_PWD=§",
    "Server=x;Pwd=§",
    "mysql -u root -p§ shop",
    "sshpass -p § ssh host",
    "docker login -u me -p §",
    "redis-cli -h cache -a § ping",
    "curl -s \\\n  -u admin:§ https://x",
    "env:\n  POSTGRES_PASSWORD: §\n  PORT: 5432",
    '"password":   "§"',
    "'password' => '§'",
    "SECRET=b'§'",
    '--password "§"',
    "ALTER USER app PASSWORD '§'",
    "<password>§</password>",
    "Cookie: session=§",
    "set `TOKEN=§` first",
    "psql --password § -h db",
    "run `deploy --token §` again",
    "cli --db-password  § failed",
    "vault -token §",
    "cli --client-secret '§'",
    "cli --api-key \\\n  § --debug",
    "cli --pass §",
    "cli --key_passphrase §",
    "cli --secret-key §",
    "cli -u a --password §",
    "cli -a --hf_token §",
    "keytool -list -storepass §",
    '["cli", "--password", "§", "-v"]',
    "['cli','--token','§']",
    '{"command":"cli --password §\\nls"}',
    '{"command":"cli --token \\"§\\""}',
    "curl -fsSu admin:§ https://x",
    "curl.exe --user=me+ci@x.example:§",
    "curl --proxy-user me:§ https://x",
    "mariadb-dump -u root \\\n  -p§ shop",
    "sshpass -v -p§ ssh -p 22 host",
    "helm registry login r.example -u me -p §",
    "az login -u me -p §",
    "mongosh -u me -p § db",
    "sqlcmd -S db -U sa -P §",
    "unzip -P § a.zip",
    "ldapsearch -D cn=me -w §",
    "openssl rsa -passin pass:§ -in a.pem",
    "machine h login u password §",
    "machine a.example\n  login me\n  password §\nmachine b.example",
    "machine\th\tlogin\tu\tpassword\t§",
    "machine h password § login u",
    "machine api.example password §",
    "default login anonymous password §",
    'echo "machine h login u password §" > ~/.netrc',
    '"cat .netrc\\nmachine h\\n login u\\n password §\\n"',
  ].map((form) => [form.replace("§", "swordfish"), form.replace("§", "[redacted]")]),
  ...[
    "STRIPE_KEY=§",
    "/blob?sv=2020&sig=§&se=1",
    '{"auth": "§"}',
    "Authorization: §",
    "signature=§",
    "credentials: §",
    "Incorrect API key provided: §",
    "aws configure set aws_secret_access_key §",
    "https://api.telegram.org/bot12345:§/getMe",
  ].map((form) => [form.replace("§", BODY), form.replace("§", "[redacted]")]),
  ...[
    "mysql -p'§' shop",
    'sshpass -p "§" ssh host',
    "curl -u 'me:§' https://x",
    "cli --token '§' -v",
    'machine h login u password "§"',
  ].map((form) => [form.replace("§", "the sword fish"), form.replace("§", "[redacted]")]),
  ["sshpass -p -dash ssh host", "sshpass -p [redacted] ssh host"],
  ["cli --token 'abc123def and more' -v", "cli --token '[redacted]' -v"],
  ["cli --token x", "cli --token [redacted]"],
  ["cli --password password", "cli --password [redacted]"],
  ["cli --password SECRET", "cli --password [redacted]"],
  ["AUTH_TOKENS: abc123def", "AUTH_TOKENS: [redacted]"],
  ["TOKEN=ab`!x", "TOKEN=[redacted]"],
  ["postgres://app:pa/s#s@db/x", "postgres://[redacted]@db/x"],
  [made("AKIA", "ABCDEFGH12345678"), "[redacted]"],
  [made("eyJ", "hbGciOiJIUzI1.", "eyJzdWIiOiIx.", BODY), "[redacted]"],
])("masks %s", (text, masked) => {
  expect(mask(text.replaceAll("§", BODY))).toBe(masked);
});

it.each([
  ...ORDINARY,
  "the token expired and the password prompt hangs",
  "Unexpected token: identifier",
  "max_tokens=4096 is too low",
  "GITHUB_TOKEN=$GITHUB_TOKEN is empty",
  "ssh://git@github.com/a/b and https://example.com/@scope/pkg",
  "if (token === undefined) fails in task-runner-configuration-loader",
  "the bearer token is missing",
  "Unexpected token: 'export'",
  "tokenizer=gpt2 gave token_count=1234 over token_limit=1000",
  "src/secrets.ts:14:const is unused",
  "docker login --password-stdin registry2.example",
  "Authorization: Bearer token is missing",
  "set TOKEN=... or password=<your-password>",
  "http://localhost:5173/@vite/client and http://localhost:3000?to=a@b.example",
  "mysql -p shop prompts, and PWD=/srv is wrong on the first_pass=1",
  "cache key: 3fa9c1d23fa9c1d23fa9c1d23fa9c1d2 never hits",
  "the --password flag is missing",
  "The --token check runs too late",
  "--password is ignored, --token doesn't work and --secret silently fails",
  "pass --token explicitly, or `--password` instead",
  "unknown option '--token', try '--password' or \"--secret\" instead",
  "usage: cli [--token TOKEN] --api-key API_KEY --password <password> --secret [value]",
  "cli --password --verbose --token $TOKEN --secret $(cat file)",
  '["cli", "--password", "--verbose"]',
  "psql --no-password shop && gh auth login --with-token < file",
  "cli --max-tokens many --token-file secrets/ci --tokenizer fast",
  "docker build --secret id=npm . and ffmpeg -pass 1 --two-pass mode",
  "each `api`-token rotates",
  "a one-time-password generator and its access-token cache",
  "sshpass -e ssh -p 2222 host, since sshpass -p is unsafe",
  "docker run mongo -p 27017:27017 && curl -u me https://x",
  "this machine needs login and password rotation",
  "the machine account password rotates, as does the default password hash",
  "\x1b[31mthe token expired\x1b[0m",
])("leaves %s", (text) => {
  expect(mask(text)).toBe(text);
});

/** The forms, taken apart at every word and mark. */
const PIECES = [...ANY_VALUE, ...NO_WORD, ...RANDOM_VALUE, ...ORDINARY].flatMap((form) => form.split(/\b|§/));
const mixtures = fc
  .array(
    fc.oneof(
      fc.constantFrom(...PIECES, "\x1b[1m", "\x1b", "\\", "\ud800", "[redacted]"),
      fc.constantFrom(
        ...MIXED,
        "token",
        "password",
        "=",
        ": ",
        '"',
        " ",
        "\n",
        "--token ",
        "curl -u a:",
        "https://",
        "@",
      ),
      fc.constantFrom(...ANY_VALUE).map((form) => form.replace("§", "abc123")),
    ),
    { maxLength: 14 },
  )
  .map((pieces) => pieces.join(""));

// A pattern that could match each line or word in two ways would never finish with these.
it("gets through deeply indented YAML, and a long name with many parts", () => {
  const yaml = `auth:\n${"        nested: setting\n".repeat(40)}`;
  expect(mask(yaml)).toBe(yaml);
  expect(mask(`kind: Secret\ndata:\n${"        a: |\n".repeat(19)}        url: aHVudGVyMg==\n`)).not.toContain("aHVud");
  expect(mask(`the password for staging is a1${"-an".repeat(32)}#x`)).toBe("the password for staging is [redacted]");
});

it("never throws, and changes nothing more the second time", () => {
  fc.assert(
    fc.property(
      fc.oneof({ arbitrary: mixtures, weight: 9 }, { arbitrary: fc.string({ unit: "binary" }), weight: 1 }),
      (text) => {
        const masked = mask(text);
        expect(mask(masked)).toBe(masked);
      },
    ),
    { seed: 3, numRuns: 4000 },
  );
});

it("keeps a line valid JSON, and changes nothing more the second time", () => {
  fc.assert(
    fc.property(fc.dictionary(mixtures, fc.oneof(mixtures, fc.integer()), { maxKeys: 3 }), (fields) => {
      const masked = maskLine(JSON.stringify(fields));
      JSON.parse(masked);
      expect(maskLine(masked)).toBe(masked);
    }),
    { seed: 4, numRuns: 500 },
  );
});

it.each(["token", 'secret="\\', "password='a", "token=a", "a://", "eyJ", "-----BEGIN PRIVATE KEY"])(
  "gets through a megabyte of %j",
  (piece) => {
    expect(mask(`an ${piece.repeat(1_000_000 / piece.length)}`)).toMatch(/^an /);
  },
);

it.each([
  '{"env": [{"name": "DB_PASSWORD", "value": "§"}, {"name": "PORT", "value": "eighty"}]}',
  '{"env": {"value": "§", "name": "API_TOKEN"}}',
  '{"APP_KEY": "§", "session_id": "7c9e6679-7425-40de-944b-e07fc1f90ae7", "key": "name"}',
  '{"tokens": ["§"], "password": 1234}',
])("masks a string by the fields around it in %s", (form) => {
  expect(maskLine(form.replace("§", "hunter2x9"))).toBe(form.replace("§", "[redacted]"));
});

it("masks a line's strings and leaves the rest of it alone", () => {
  const line =
    '{"summary": "a\\u00e9", "detail": "x\\ntoken=abc", "n": 12345678901234567890, "env": {"DB_PASSWORD": "pw"}}';
  expect(maskLine(line)).toBe(line.replace("abc", "[redacted]").replace('"pw"', '"[redacted]"'));
});
