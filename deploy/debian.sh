#!/bin/sh
# Sets up a public site on Debian: one node under systemd, behind nginx, with a certificate from Let's Encrypt.
# It is safe to repeat, after a failure or for an upgrade, and keeps the settings that it finds.
set -eu

site=$(echo "${1:-}" | tr '[:upper:]' '[:lower:]')
case $site in
  "" | -* | *[!a-z0-9.-]*) echo "Give the site's host name alone, as in: $0 example.org" >&2; exit 2 ;;
esac
site_pattern=$(echo "$site" | sed 's/\./[.]/g')
cd "$(dirname "$0")/.."

apt-get update
apt-get install -y python3-venv nginx certbot
# This is the likeliest step to fail, so it comes before any that changes a setting.
certbot certonly --webroot -w /var/www/html -d "$site" --keep-until-expiring --deploy-hook "systemctl reload nginx"

python3 -m venv /opt/noughts
/opt/noughts/bin/pip install -r requirements.txt .

settings=/etc/noughts.env
(umask 077 && touch $settings)
chmod 600 $settings
# An editor may have left the last line without its end.
sed -i '$a\' $settings
if ! grep -Eq "^NOUGHTS_PUBLIC_URL=.?https://$site_pattern([^a-z0-9.-]|$)" $settings; then
  sed -i '/^NOUGHTS_PUBLIC_URL=/d' $settings
  echo "NOUGHTS_PUBLIC_URL=https://$site" >> $settings
fi
if ! grep -q ^NOUGHTS_ADMIN_TOKEN= $settings; then
  echo "NOUGHTS_ADMIN_TOKEN=$(head -c 20 /dev/urandom | base32)" >> $settings
fi

cp deploy/noughts.service /etc/systemd/system/
systemctl daemon-reload
systemctl enable noughts
systemctl restart noughts

if ! grep -Eqs "server_name(\s[^;]*)?\s$site_pattern(\s|;)" /etc/nginx/sites-enabled/noughts; then
  sed "s/example.org/$site/g" deploy/nginx.conf > /etc/nginx/sites-enabled/noughts
fi
# Debian's own limits stop at a few hundred players. nginx refuses a file that has the second one twice.
sed -i 's/worker_connections 768;/worker_connections 16384;/; /^worker_rlimit_nofile 20000;$/d' /etc/nginx/nginx.conf
if ! grep -q '^\s*worker_rlimit_nofile' /etc/nginx/nginx.conf; then
  sed -i '1i worker_rlimit_nofile 20000;' /etc/nginx/nginx.conf
fi
nginx -t
systemctl reload-or-restart nginx

echo "Open https://$site. The settings and the admin token are in $settings."
