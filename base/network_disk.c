/* Telling a network disk from a local one. */
#include "base/network_disk.h"

#include <stddef.h>

#if defined(__linux__)

#include <linux/magic.h>
#include <stdint.h>
#include <sys/vfs.h>

#include "base/macros.h"

const char *disk_network_name(const char *path) {
    static const struct {
        uint32_t magic;
        const char *name;
    } remote[] = {
        {NFS_SUPER_MAGIC, "NFS"},   {SMB_SUPER_MAGIC, "SMB"}, {SMB2_SUPER_MAGIC, "SMB"},
        {CIFS_SUPER_MAGIC, "SMB"},  {V9FS_MAGIC, "9p"},       {FUSE_SUPER_MAGIC, "FUSE"},
        {CEPH_SUPER_MAGIC, "Ceph"}, {AFS_FS_MAGIC, "AFS"},    {0x786f4256, "VirtualBox"},
    };
    struct statfs facts;
    if (statfs(path, &facts) != 0) {
        return NULL;
    }
    for (size_t i = 0; i < COUNT_OF(remote); i++) {
        if ((uint32_t)facts.f_type == remote[i].magic) {
            return remote[i].name;
        }
    }
    return NULL;
}

#elif defined(_WIN32)

#include <wchar.h>

#include "base/windows_file.h"

/* WSL's files, at \\wsl$, are a share like any other. */
const char *disk_network_name(const char *path) {
    wchar_t spelled[WINDOWS_PATH_SIZE];
    if (!windows_long_path(path, spelled)) {
        return NULL;
    }
    const wchar_t *root = spelled + wcslen(L"\\\\?\\");
    const wchar_t drive[] = {root[0], L':', L'\\', L'\0'};
    bool is_remote =
        root[1] == L':' ? GetDriveTypeW(drive) == DRIVE_REMOTE : wcsncmp(root, L"UNC\\", 4) == 0;
    return is_remote ? "a share" : NULL;
}

#else

const char *disk_network_name(const char *path) {
    (void)path;
    return NULL;
}

#endif
