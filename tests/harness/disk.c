// Preloaded into a server, this stands between it and the disk.
// Each sync of a file takes DISK_SYNC_MS longer, and leaves a copy of the file, as it was, in the folder DISK_SYNCED.
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

int fsync(int file) {
  char link[64], path[PATH_MAX] = {0}, draft[PATH_MAX], synced[PATH_MAX];
  struct stat facts;
  if (fstat(file, &facts) || !S_ISREG(facts.st_mode)) return 0;
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  if (readlink(link, path, sizeof path - 1) < 0) abort();
  snprintf(draft, sizeof draft, "%s/../draft-%d", getenv("DISK_SYNCED"), gettid());
  snprintf(synced, sizeof synced, "%s/%s", getenv("DISK_SYNCED"), strrchr(path, '/') + 1);

  // SQLite would lose its locks if the file were opened again and closed. Redis's own descriptor cannot read.
  int is_readable = (fcntl(file, F_GETFL) & O_ACCMODE) != O_WRONLY;
  int from = is_readable ? file : open(link, O_RDONLY), to = open(draft, O_WRONLY | O_CREAT | O_TRUNC, 0600);
  off_t offset = 0;
  while (sendfile(to, from, &offset, 1 << 30) > 0) {}
  if (!is_readable) close(from);
  close(to);

  // While the file DISK_HELD_BY exists, no sync ends. One that waits says so in that file.
  char *hold = getenv("DISK_HELD_BY");
  int note = hold ? open(hold, O_WRONLY) : -1;
  if (note >= 0 && (write(note, "held", 4) < 0 || close(note))) abort();
  while (hold && !access(hold, F_OK)) usleep(1000);
  usleep(atoi(getenv("DISK_SYNC_MS")) * 1000);
  return rename(draft, synced);
}

int fdatasync(int file) { return fsync(file); }
