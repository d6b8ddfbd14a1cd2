#!/usr/bin/env bash
# A real Ghost (from npm, on SQLite) on loopback.
#   ghost.sh WORK_DIR PORT        install (first run only), start, write WORK_DIR/env
#   ghost.sh WORK_DIR PORT stop
# Needs micromamba (for Node.js 22) and python3. Installing a missing compiler needs root.
set -euo pipefail
mkdir -p "${1:?work dir}"; dir=$(cd "$1" && pwd); port=${2:?port}
if [ "${3:-}" = stop ]; then
  pid=$(cat "$dir/pid"); rm "$dir/pid"; kill "$pid"
  for _ in $(seq 100); do kill -0 "$pid" 2>/dev/null || break; sleep 0.1; done
  exit
fi
url=http://127.0.0.1:$port
app=$dir/package
export PATH=$dir/node/bin:$PATH npm_config_update_notifier=false pnpm_config_update_notifier=false
cd "$dir"

if [ ! -f installed ]; then
  if ! hash make c++ curl 2>/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends make g++ curl
  fi
  [ -d node ] || micromamba create -y -q -p "$dir/node" -c conda-forge nodejs=22
  tar xzf "$(npm pack --silent ghost@6.65.0)"
  npm install --silent --no-audit --no-fund --prefix tools pnpm@12.4.2
  # Install scripts would download binaries, so skip them and compile the one that is needed.
  (cd "$app" && "$dir/tools/node_modules/.bin/pnpm" install --prod --frozen-lockfile --ignore-scripts) >install.log
  (cd -P "$app/node_modules/better-sqlite3" && CFLAGS=-O0 CXXFLAGS=-O0 \
    node "$dir/node/lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js" \
    rebuild --release --jobs 2 --nodedir "$dir/node") >>install.log 2>&1
  touch installed
fi

rm -rf key cookies "$app"/content/data/ghost.db* "$app"/content/images/[0-9]*  # Every start is a new site.
cat >"$app/config.production.json" <<JSON
{
  "url": "$url",
  "server": {"host": "127.0.0.1", "port": $port, "shutdownTimeout": 2000},
  "database": {"client": "better-sqlite3", "connection": {"filename": "$app/content/data/ghost.db"}},
  "mail": {"transport": "stub", "from": "ghost@example.test"},
  "logging": {"transports": ["stdout"]},
  "privacy": {"useTinfoil": true, "useStructuredData": true},
  "updateCheck": {"url": "$url/no-update-check/"},
  "explore": {"update_url": "", "testimonials_url": ""},
  "machinePayments": {"x402": {"enabled": false}},
  "backgroundJobs": {"emailAnalytics": false},
  "security": {"staffDeviceVerification": false},
  "sendWelcomeEmail": false,
  "portal": {"url": false}, "sodoSearch": {"url": false}
}
JSON
# Ghost has no setting for webmentions or for measuring remote images, so keep it on loopback.
cat >offline.cjs <<'JS'
const dns = require('dns'), net = require('net');
const refuse = (host) => {
  if (!host || host === '127.0.0.1' || host === 'localhost') return null;
  console.error(`offline: not contacting ${host}`);
  return Object.assign(new Error(`offline: ${host}`), {code: 'ENOTFOUND'});
};
for (const name of Object.keys(dns).filter((n) => /^(lookup$|resolve)/.test(n))) {
  for (const api of [dns, dns.Resolver.prototype].filter((a) => a[name])) {
    const real = api[name];
    api[name] = function (host, ...rest) {
      const err = refuse(host);
      return err ? process.nextTick(rest.at(-1), err) : real.call(this, host, ...rest);
    };
  }
  for (const api of [dns.promises, dns.promises.Resolver.prototype].filter((a) => a[name])) {
    const real = api[name];
    api[name] = function (host, ...rest) {
      const err = refuse(host);
      return err ? Promise.reject(err) : real.call(this, host, ...rest);
    };
  }
}
const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const err = refuse(typeof second === 'string' ? second : first?.host);
  if (!err) return connect.apply(this, args);
  this.connecting = true;
  setImmediate(() => this.destroy(err));
  return this;
};
JS

cd "$app"
NODE_ENV=production node -r "$dir/offline.cjs" index.js </dev/null >"$dir/ghost.log" 2>&1 &
echo $! >"$dir/pid"
api() { curl -fsS --noproxy '*' -b "$dir/cookies" -c "$dir/cookies" -H "Origin: $url" \
  -H 'Content-Type: application/json' "$url/ghost/api/admin/$1/" "${@:2}"; }
for _ in $(seq 1000); do
  api site >/dev/null 2>&1 && break
  kill -0 "$(cat "$dir/pid")" || { tail -30 "$dir/ghost.log" >&2; exit 1; }
  sleep 0.3
done

password=$(node -p 'crypto.randomUUID()')
api authentication/setup -o /dev/null -d '{"setup": [{"name": "Owner", "blogTitle": "Test site",
  "email": "owner@example.test", "password": "'"$password"'"}]}'
api session -o /dev/null -d '{"username": "owner@example.test", "password": "'"$password"'"}'
# The sample cover and the sample post use remote images.
api settings -o /dev/null -X PUT -d '{"settings": [{"key": "cover_image", "value": ""}]}'
api posts -o /dev/null -X DELETE --url-query filter=slug:coming-soon
api integrations --url-query include=api_keys -d '{"integrations": [{"name": "tests"}]}' | node -e '
  const key = JSON.parse(fs.readFileSync(0)).integrations[0].api_keys.find((k) => k.type === "admin");
  console.log(key.secret.includes(":") ? key.secret : `${key.id}:${key.secret}`)' >"$dir/key"
printf 'GHOST_URL=%s\nGHOST_ADMIN_API_KEY=%s\n' "$url" "$(cat "$dir/key")" >"$dir/env"
echo "Ghost is at $url; its Admin API key is in $dir/env"
