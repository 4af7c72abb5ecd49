# Paired views: log(1 + x/offset), for skewed values such as read counts. Zeros stay zeros.
_target_: mvsub.LogScaler
offset: 1.0        # values well below it are hardly bent
negatives: refuse  # refuse | skip (leave such a view as it is) | signed (the log of |x|, with its sign)
