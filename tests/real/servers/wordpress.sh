#!/usr/bin/env bash
# A real WordPress (Debian's, with MariaDB and PHP's own web server) on loopback.
#   wordpress.sh WORK_DIR PORT        install (first run only), start, write WORK_DIR/env
#   wordpress.sh WORK_DIR PORT stop
# Installing the packages needs root; on a desktop, Debian then also starts its own Apache and
# MariaDB services, which this does not use. Keep WORK_DIR short: it holds a Unix socket.
set -euo pipefail
mkdir -p "${1:?work dir}"; dir=$(cd "$1" && pwd); port=${2:?port}
if [ "${3:-}" = stop ]; then
  for f in "$dir"/*.pid; do
    pid=$(cat "$f"); rm "$f"; kill "$pid" || continue
    for _ in $(seq 100); do kill -0 "$pid" 2>/dev/null || break; sleep 0.1; done
  done
  exit
fi
url=http://127.0.0.1:$port
PATH=$PATH:/usr/sbin

packages=(curl wordpress wordpress-theme-twentytwentythree mariadb-server
          php-cli php-mysql php-gd php-xml php-mbstring php-curl)
if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${packages[@]}"
fi

rm -rf "$dir/db" "$dir/www"  # Every start is a new site.
db=(--no-defaults --user="$(id -un)" --datadir="$dir/db")
mariadb-install-db "${db[@]}" --auth-root-authentication-method=normal \
  --skip-test-db --skip-name-resolve >"$dir/db.log" 2>&1
mariadbd "${db[@]}" --skip-networking --socket="$dir/db/sock" </dev/null >>"$dir/db.log" 2>&1 &
echo $! >"$dir/db.pid"
sql() { mariadb --no-defaults -uroot --socket="$dir/db/sock" -e "$1"; }
for _ in $(seq 150); do sql 'SELECT 1' >/dev/null 2>&1 && break; sleep 0.2; done
sql 'CREATE DATABASE IF NOT EXISTS wp CHARACTER SET utf8mb4'

cp -rL /usr/share/wordpress "$dir/www"
cat >"$dir/www/wp-config.php" <<PHP
<?php
define('DB_NAME', 'wp'); define('DB_USER', 'root'); define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:$dir/db/sock'); define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', '$url'); define('WP_SITEURL', '$url');
define('WP_ENVIRONMENT_TYPE', 'local'); // allows application passwords without HTTPS
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
define('AUTOMATIC_UPDATER_DISABLED', true);
\$table_prefix = 'wp_';
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
PHP
mkdir -p "$dir/www/wp-content/mu-plugins"
cat >"$dir/www/wp-content/mu-plugins/offline.php" <<'PHP'
<?php
add_filter('pre_http_request', fn() => new WP_Error('offline', 'Outgoing requests are off.'));
add_filter('pre_wp_mail', '__return_true');
PHP
cat >"$dir/www/wp-content/mu-plugins/seo.php" <<'PHP'
<?php // A test names an SEO plugin to stand in for, or a permalink style, in the tagline.
add_action('init', function () {
    if (get_option('blogdescription') !== 'yoast') return;
    foreach (['title', 'metadesc', 'focuskw'] as $key) {
        register_post_meta('post', "_yoast_wpseo_$key", [
            'show_in_rest' => true, 'single' => true, 'type' => 'string',
            'auth_callback' => fn() => current_user_can('edit_posts'),
        ]);
    }
});
add_action('rest_api_init', function () {
    if (get_option('blogdescription') !== 'rankmath') return;
    register_rest_route('rankmath/v1', '/updateMeta', [
        'methods' => 'POST', 'permission_callback' => fn() => current_user_can('edit_posts'),
        'callback' => function ($request) {
            foreach ($request['meta'] as $key => $value) update_post_meta($request['objectID'], $key, $value);
            return ['slug' => true];
        },
    ]);
});
add_filter('option_permalink_structure', fn($usual) =>
    get_option('blogdescription') === 'categories' ? '/%category%/%postname%/' : $usual);
add_action('wp_head', function () {
    $text = get_post_meta(get_queried_object_id(), 'rank_math_description', true);
    if ($text) echo '<meta name="description" content="', esc_attr($text), '"/>';
});
PHP

HTTP_HOST=127.0.0.1:$port php -- "$dir/www" >"$dir/env" <<'PHP'
<?php
define('WP_INSTALLING', true);
require $argv[1] . '/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
if (!is_blog_installed()) {
    wp_install('Test site', 'admin', 'admin@example.test', true, '', wp_generate_password());
    $options = ['ping_sites' => '', 'default_pingback_flag' => 0,
                'default_ping_status' => 'closed', 'show_avatars' => 0];
    foreach ($options as $key => $value) update_option($key, $value);
    $wp_rewrite->set_permalink_structure('/%postname%/');
    delete_option('rewrite_rules');
}
WP_Application_Passwords::delete_all_application_passwords(1);
[$password] = WP_Application_Passwords::create_new_application_password(1, ['name' => 'tests']);
echo 'WP_URL=', WP_HOME, "\nWP_USER=admin\nWP_APP_PASSWORD=$password\n";
PHP

cat >"$dir/router.php" <<'PHP'
<?php // What the usual rewrite rule does: real files as they are, all else to index.php.
$root = $_SERVER['DOCUMENT_ROOT'];
if (file_exists($root . urldecode(parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH)))) return false;
$_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
unset($_SERVER['PATH_INFO']);
require $root . '/index.php';
PHP
php -d opcache.enable_cli=1 -d upload_max_filesize=16M -d post_max_size=16M \
  -S "127.0.0.1:$port" -t "$dir/www" "$dir/router.php" </dev/null >"$dir/php.log" 2>&1 &
echo $! >"$dir/php.pid"
curl -fs --noproxy '*' --retry 20 --retry-connrefused --retry-delay 1 -o /dev/null "$url/wp-json/"
echo "WordPress is at $url; its login is in $dir/env"
