#!/usr/bin/env bash
# A real S3 server (SeaweedFS) on loopback that checks signatures.
#   s3.sh WORK_DIR PORT        install (first run only), start, write WORK_DIR/env
#   s3.sh WORK_DIR PORT stop
# Uses PORT to PORT+3 and the same four plus 10000. Needs weed on PATH or micromamba.
set -euo pipefail
mkdir -p "${1:?work dir}"; dir=$(cd "$1" && pwd); port=${2:?port}
if [ "${3:-}" = stop ]; then
  kill -KILL "$(cat "$dir/pid")"; rm "$dir/pid"  # a graceful stop takes 30 seconds
  exit
fi
weed=$(command -v weed || echo "$dir/seaweedfs/bin/weed")
[ -x "$weed" ] || micromamba create -y -q -p "$dir/seaweedfs" -c conda-forge seaweedfs

cat >"$dir/s3.json" <<'JSON'
{"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List", "Tagging"],
                 "credentials": [{"accessKey": "test", "secretKey": "test-secret"}]}]}
JSON
cd "$dir"
rm -rf data; mkdir data  # Every start is a new server.
"$weed" server -dir=data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
  -s3 -s3.config=s3.json -s3.port="$port" -s3.port.iceberg=0 -master.port=$((port + 1)) \
  -volume.port=$((port + 2)) -filer.port=$((port + 3)) -master.volumeSizeLimitMB=64 \
  -volume.max=100 -volume.preStopSeconds=0 </dev/null >weed.log 2>&1 &
echo $! >pid
for _ in $(seq 300); do
  kill -0 "$(cat pid)" 2>/dev/null || break
  if curl -s --noproxy '*' -o /dev/null "http://127.0.0.1:$port/"; then
    printf '%s\n' "AWS_ENDPOINT_URL=http://127.0.0.1:$port" AWS_ACCESS_KEY_ID=test \
      AWS_SECRET_ACCESS_KEY=test-secret AWS_DEFAULT_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true | tee env
    exit
  fi
  sleep 0.2
done
tail weed.log >&2; kill "$(cat pid)" 2>/dev/null; exit 1
