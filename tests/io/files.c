#include "tests/io/files.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char folder[] = P_tmpdir "/spargo-test-XXXXXX";

static void enter_folder(void)
{
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void remove_folder(void)
{
    DIR *listing = opendir(".");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        ck_assert_msg(!strstr(entry->d_name, ".tmp"), "%s was left behind", entry->d_name);
        unlink(entry->d_name);
    }
    ck_assert(listing && closedir(listing) == 0 && rmdir(folder) == 0);
}

void work_in_scratch_folders(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_folder, remove_folder);
}

void put_file(const char *path, const char *text)
{
    ASSERT_OK(spg_write_bytes(path, text, strlen(text), &test_error));
}

char *take_file(const char *path, size_t *size)
{
    const size_t room = 1 << 20;
    char *contents = calloc(room, 1);
    FILE *file = fopen(path, "rb");
    if (!file || !contents)
        fail_with_error(path, __FILE__, __LINE__);
    const size_t length = fread(contents, 1, room - 1, file);
    fclose(file);
    if (size)
        *size = length;
    return contents;
}

void assert_same_names(const spg_names *a, const spg_names *b)
{
    ck_assert_int_eq(spg_names_count(a), spg_names_count(b));
    for (int64_t i = 0; i < spg_names_count(a); i++) {
        spg_name_buffer buffers[2];
        const char *one = spg_names_at(a, i, &buffers[0]), *other = spg_names_at(b, i, &buffers[1]);
        if (strcmp(one, other) != 0)
            ck_abort_msg("name %" PRId64 " is \"%s\" and \"%s\"", i, one, other);
    }
}

/* Bit for bit, once the second has the dtype of the first. */
void assert_same_tensor(const spg_tensor *a, const spg_tensor *b)
{
    spg_tensor *first, *second;
    ASSERT_OK(spg_contiguous(a, &first, &test_error));
    ASSERT_OK(spg_empty_like(b, spg_tensor_dtype(a), &second, &test_error));
    ASSERT_OK(spg_copy_into(second, b, &test_error));
    ck_assert_int_eq(spg_tensor_numel(a), spg_tensor_numel(b));
    ck_assert(memcmp(spg_tensor_data(first), spg_tensor_data(second),
                     spg_tensor_numel(a) * spg_dtype_size(spg_tensor_dtype(a))) == 0);
    spg_tensor_release(first), spg_tensor_release(second);
}

void assert_same_graph(const spg_graph *a, const spg_graph *b)
{
    const spg_sparse *first = adjacency_of(a), *second = adjacency_of(b);
    assert_same_names(spg_graph_nodes(a), spg_graph_nodes(b));
    assert_same_tensor(spg_sparse_offsets(first), spg_sparse_offsets(second));
    assert_same_tensor(spg_sparse_indices(first), spg_sparse_indices(second));
    assert_same_tensor(spg_sparse_values(first), spg_sparse_values(second));
}
