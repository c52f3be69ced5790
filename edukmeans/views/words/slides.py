"""Slides: those that any run gets, and those of the ready lecture. Lines are bullet points."""

WORDS = {
    "both": ("k-means and Gaussian mixtures", "k 均值聚类与高斯混合模型"),
    "about": ("n = {n:,} points, d = {d}, k = {k}", "样本数 n = {n:,}，维数 d = {d}，k = {k}"),
    "algorithm": ("{name}: the algorithm", "{name}：算法步骤"),
    "skipped": ("{count} skipped", "跳过 {count} 帧"),
    "frame_of": ("frame {index} of {last}", "第 {index} 帧（0–{last}）"),
    "result": ("The result", "结果"),
    "result.converged": ("Converged. Updates: {updates}.", "已收敛，共更新 {updates} 次。"),
    "result.stopped": (
        "Stopped without converging. Updates: {updates}.",
        "尚未收敛，共更新 {updates} 次。",
    ),
    "result.cluster": (
        "Cluster {j}: size {size:,}, center {center}",
        "簇 {j}：{size:,} 个样本，中心 {center}",
    ),
    "result.center": ("Center {j}: {center}", "聚类中心 {j}：{center}"),
    "result.gaussian": (
        "Gaussian {j}: weight {weight}, mean {center}",
        "成分 {j}：混合系数 {weight}，均值 {center}",
    ),
    "result.more": ("… and {count} more", "……另有 {count} 个"),
    "keys": (
        "← → to step, P to play, F for full screen",
        "← → 翻页，P 播放，F 全屏",
    ),
    "play": ("Play", "播放"),
    "pause": ("Pause", "暂停"),
    "full_screen": ("Full screen", "全屏"),
    "step.random_centers": ("Pick k distinct points as centers", "随机选取 k 个不同的样本作为中心"),
    "step.plus_plus_centers": (
        "k-means++: spread the centers out",
        "k-means++：让初始中心彼此远离",
    ),
    "step.inertia": ("The objective J", "目标函数 J"),
    "step.assign": ("Assign each point", "分配样本"),
    "step.recompute_centers": ("Move each center", "更新聚类中心"),
    "step.log_likelihood": ("The log-likelihood L", "对数似然 L"),
    "step.e_step": ("The E-step", "E 步"),
    "step.m_step": ("The M-step", "M 步"),
    "key.random_centers": ("x is a point, and μ is a center.", "x 是样本，μ 是聚类中心。"),
    "key.plus_plus_centers": (
        "D(x) is the distance from x to the nearest center so far.",
        "D(x) 是 x 到最近的已选中心的距离。",
    ),
    "key.inertia": (
        "x is a point and μ is a center. r is 1 if point i is in cluster j, and otherwise 0.",
        "x 是样本，μ 是聚类中心。样本 i 属于簇 j 时 r 为 1，否则为 0。",
    ),
    "key.assign": (
        "Point i gets the label c of its nearest center.",
        "样本 i 的簇标记 c 取最近的聚类中心的编号。",
    ),
    "key.recompute_centers": (
        "r is 1 if point i is in cluster j, and otherwise 0. So μ is the cluster's mean.",
        "样本 i 属于簇 j 时 r 为 1，否则为 0，所以 μ 就是簇内样本的均值。",
    ),
    "key.log_likelihood": (
        "Gaussian j has a weight π, a mean μ and a covariance Σ. A higher L is a better fit.",
        "成分 j 有混合系数 π、均值 μ 和协方差 Σ。L 越大，拟合越好。",
    ),
    "key.e_step": (
        "Bayes' rule: the responsibility γ is the probability that point i came from Gaussian j.",
        "贝叶斯公式：后验概率 γ 是样本 i 来自成分 j 的概率。",
    ),
    "key.m_step": (
        "Weighted averages, in which point i counts γ times. The weights π add up to 1.",
        "以后验概率 γ 为权重求平均。混合系数 π 之和为 1。",
    ),
    "lecture.subtitle": ("Finding clusters, one step at a time", "一步一步找出数据中的簇"),
    "lecture.five": ("Five points", "五个样本"),
    "lecture.seven": ("Seven points", "七个样本"),
    "lecture.geyser": ("Old Faithful", "老忠实泉"),
    "lecture.three": ("Three Gaussians", "三个高斯成分"),
    "lecture.eruptions": ("eruption time", "喷发时长"),
    "lecture.waiting": ("waiting time", "间隔时间"),
    "lecture.question": ("How many kinds of eruption?", "喷发可以分成几类？"),
    "lecture.question.text": (
        "Each point is one eruption of the Old Faithful geyser, in minutes. Nobody has labelled "
        "them. A group of nearby points is a cluster.",
        "每个点是老忠实泉的一次喷发（单位：分钟），没有任何标记。彼此靠近的一组样本叫做簇。",
    ),
    "lecture.stops": ("Why k-means must stop", "k 均值为什么一定会停止"),
    "lecture.stops.text": (
        "Assigning cannot raise J: each point takes its smallest distance.\n"
        "Moving cannot raise J: the mean is the best center for a cluster.\n"
        "While the centers move, J falls, so no clustering comes back.\n"
        "There are only finitely many clusterings.",
        "分配样本不会使 J 增大：每个样本都取最小的距离。\n"
        "更新中心不会使 J 增大：均值是一个簇的最优中心。\n"
        "只要中心还在移动，J 就严格下降，同一种划分不会再次出现。\n"
        "而划分只有有限多种。",
    ),
    "lecture.bad": ("A bad start ends in a local optimum", "不好的初始中心导致局部最优"),
    "lecture.bad.text": (
        "Two centers share one blob, and one center covers two. No step can repair it.",
        "两个中心挤在同一团里，另一个中心却覆盖了两团。继续迭代也无法改善。",
    ),
    "lecture.good": ("The same points, from another start", "同样的数据，换一组初始中心"),
    "lecture.good.text": (
        "J is about half as large. So J can tell us which run to keep.",
        "J 只有刚才的一半左右。因此可以根据 J 决定保留哪一次的结果。",
    ),
    "lecture.cures": ("Two cures for bad starts", "应对不良初始化的两种办法"),
    "lecture.cures.text": (
        "Restart several times, and keep the lowest J.\n"
        "k-means++: favour points that are far from the centers so far.\n"
        "D(x) is the distance from x to its nearest center.",
        "多次随机初始化，保留 J 最小的结果。\n"
        "k-means++：离已选中心越远的样本，越可能被选为下一个中心。\n"
        "D(x) 是 x 到最近的已选中心的距离。",
    ),
    "lecture.round": ("k-means wants round clusters", "k 均值偏爱球状的簇"),
    "lecture.round.text": (
        "These are three long, thin groups. A center alone cannot describe a shape.",
        "这是三个细长的簇。只用一个中心，无法描述簇的形状。",
    ),
    "lecture.gaussian": ("A Gaussian has a place and a width", "高斯分布：位置与宽度"),
    "lecture.gaussian.text": (
        "The mean μ says where it is, and the variance σ² how wide.\n"
        "Its height is a density, not a probability: it can exceed 1.\n"
        "With more columns, a covariance matrix Σ gives width and tilt.",
        "均值 μ 决定位置，方差 σ² 决定宽度。\n"
        "曲线的高度是概率密度而不是概率，可以大于 1。\n"
        "在多维情形下，协方差矩阵 Σ 描述宽度和倾斜方向。",
    ),
    "lecture.mixture": ("A mixture adds up k Gaussians", "高斯混合：k 个高斯分布的加权和"),
    "lecture.mixture.text": (
        "The weights π add up to 1.\n"
        "If we knew each point's Gaussian, we could fit the Gaussians.\n"
        "If we knew the Gaussians, we could share out the points.\n"
        "So, as in k-means: guess, and take turns.",
        "混合系数 π 之和为 1。\n"
        "若已知每个样本来自哪个成分，就能估计各成分的参数。\n"
        "若已知各成分的参数，就能算出每个样本的后验概率。\n"
        "于是和 k 均值一样：先猜测，再交替进行。",
    ),
    "lecture.long": ("EM finds the long clusters", "EM 找到了细长的簇"),
    "lecture.long.text": (
        "Each Gaussian learns its own width and tilt.",
        "每个高斯成分都学到了自己的宽度和倾斜方向。",
    ),
    "lecture.climbs": ("Why EM never goes down", "对数似然为什么不会下降"),
    "lecture.climbs.text": (
        "L is a lower bound B plus a gap, which is never negative.\n"
        "The E-step closes the gap. The M-step lifts the bound.\n"
        "Like k-means, EM may end at a local optimum.",
        "L 等于下界 B 加上一个非负的差距（KL 散度）。\n"
        "E 步使差距为零，M 步抬高下界。\n"
        "和 k 均值一样，EM 也可能停在局部最优。",
    ),
    "lecture.keep": ("Three things to keep", "三个要点"),
    "lecture.keep.text": (
        "Both algorithms take turns: assign the points, then refit the clusters.\n"
        "No step makes the fit worse, but the start decides where it ends.\n"
        "k-means gives hard labels and round clusters. A mixture gives probabilities and shapes.",
        "两种算法都交替进行两步：先分配样本，再更新参数。\n"
        "每一步都不会使拟合变差，但最终结果取决于初始值。\n"
        "k 均值给出硬划分和球状的簇；高斯混合模型给出概率和形状。",
    ),
}
