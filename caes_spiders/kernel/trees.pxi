# The twin of `leaf_sums` in scoring/predictors.py.

cdef enum:
    BATCH = 64  # rows that descend a tree together, so that the processor need not wait for each turn

ctypedef fused Cell:
    float
    double


def leaf_sums(model, rows):
    # A loaded model is hashable, and is asked again for every page.
    features, thresholds, values, columns = (laid_out if model.__hash__ else laid_out.__wrapped__)(model)
    if rows.shape[1] < columns:
        raise IndexError("the trees ask for a column that the rows lack")
    sums = np.zeros(len(rows))
    if rows.dtype == np.float32:
        descend[float](features, thresholds, values, rows, sums)
    else:
        descend[double](features, thresholds, values, np.asarray(rows, np.float64), sums)
    return sums


@lru_cache(maxsize=8)
def laid_out(model):
    """Return each tree's features, thresholds and leaves side by side, and how many columns they read."""
    splits, values = model["tree_splits"].T, np.ascontiguousarray(model["tree_values"], np.float64)
    features = np.ascontiguousarray(model["split_features"].take(splits), np.int32)
    thresholds = np.ascontiguousarray(model["split_thresholds"].take(splits), np.float64)
    leaves = values.shape[1]
    if features.shape != (len(values), leaves - 1) or leaves & leaves - 1 or features.min(initial=0) < 0:
        raise IndexError("the trees are not complete")
    return features, thresholds, values, features.max(initial=-1) + 1


@cython.boundscheck(False)  # `leaf_sums` has checked the shapes
@cython.wraparound(False)
cdef void descend(
    const int32_t[:, ::1] features,
    const double[:, ::1] thresholds,
    const double[:, ::1] values,
    const Cell[:, :] rows,
    double[::1] sums,
) noexcept:
    """A node is known by its level's width and by the turns taken so far, of which the last is the top bit."""
    cdef Py_ssize_t turns[BATCH]
    cdef Py_ssize_t start = 0, size, tree, width, row, turn, step = rows.strides[1]
    cdef const char *firsts[BATCH]
    cdef const int32_t *columns
    cdef const double *limits
    cdef double cell
    while start < len(rows):
        size = min(<Py_ssize_t>BATCH, len(rows) - start)
        for row in range(size):
            firsts[row] = <const char *>&rows[start + row, 0]
        for tree in range(len(values)):
            memset(turns, 0, sizeof(turns))
            width = 1
            while width < values.shape[1]:
                columns, limits = &features[tree, width - 1], &thresholds[tree, width - 1]
                for row in range(size):
                    turn = turns[row]
                    cell = (<Cell *>(firsts[row] + columns[turn] * step))[0]
                    turns[row] = turn + (width & -<Py_ssize_t>(cell > limits[turn]))
                width *= 2
            for row in range(size):
                sums[start + row] += values[tree, turns[row]]
        start += size
