/* Telling a network disk from a local one. */
#ifndef BASE_NETWORK_DISK_H
#define BASE_NETWORK_DISK_H

/* The kind of file system ("NFS") if other machines can write to it unseen by this kernel, and
 * otherwise NULL. Only Linux and Windows tell. */
const char *disk_network_name(const char *path);

#endif
