"""The algorithms' steps, the captions that report them, and the labels on pictures."""

WORDS = {
    "kmeans": ("k-means", "k 均值聚类"),
    "gmm": ("Gaussian mixture (EM)", "高斯混合模型（EM 算法）"),
    "kmeans.step1": ("Pick k centers", "选取 k 个初始聚类中心"),
    "kmeans.step2": ("Assign each point to its nearest center", "把每个样本分配给最近的中心"),
    "kmeans.step3": ("Move each center to its points' mean", "把每个中心移到簇内样本的均值"),
    "kmeans.step4": ("Repeat until nothing changes", "重复，直到簇划分不再变化"),
    "gmm.step1": ("Start with k Gaussians", "初始化 k 个高斯成分"),
    "gmm.step2": ("E-step: share out each point", "E 步：计算每个样本的后验概率"),
    "gmm.step3": ("M-step: refit each Gaussian", "M 步：更新每个成分的参数"),
    "gmm.step4": ("Repeat until the likelihood settles", "重复，直到对数似然几乎不变"),
    "title.init": ("The start", "初始状态"),
    "title.assign": ("Iteration {i}: assign the points", "第 {i} 轮：分配样本"),
    "title.recompute": ("Iteration {i}: move the centers", "第 {i} 轮：更新聚类中心"),
    "title.e": ("Iteration {i}: E-step", "第 {i} 轮：E 步"),
    "title.m": ("Iteration {i}: M-step", "第 {i} 轮：M 步"),
    # Captions
    "kmeans.start": (
        "The centers are placed (k = {k}). No point has a cluster yet.",
        "已选定 {k} 个初始聚类中心，样本还没有分配。",
    ),
    "assign.first": (
        "Each point joined its nearest center; J = {J}.",
        "每个样本都分配给了最近的聚类中心；J = {J}。",
    ),
    "assign.none": ("No point changed cluster; {J}.", "没有样本改变所属的簇；{J}。"),
    "assign.one": ("1 point changed cluster; {J}.", "1 个样本改变了所属的簇；{J}。"),
    "assign.many": ("{count} points changed cluster; {J}.", "{count} 个样本改变了所属的簇；{J}。"),
    "recompute": (
        "Each center moved to the mean of its points; {J}.",
        "每个聚类中心都移到了簇内样本的均值；{J}。",
    ),
    "recompute.own": ("Your step moved the centers; {J}.", "你的函数更新了聚类中心；{J}。"),
    "fell": ("{name} fell from {old} to {new}", "{name}从 {old} 降到 {new}"),
    "rose": ("{name} rose from {old} to {new}", "{name}从 {old} 升到 {new}"),
    "stayed": ("{name} stayed at {new}", "{name}仍为 {new}"),
    "name.J": ("J", "J "),
    "name.L": ("the log-likelihood", "对数似然"),
    "name.B": ("the lower bound", "下界"),
    "gmm.start": (
        "The Gaussians are placed (k = {k}). The log-likelihood is {L}.",
        "已初始化 {k} 个高斯成分，对数似然为 {L}。",
    ),
    "e": (
        "Each point was shared among the Gaussians; {sure} of {n} went over 90% to just one.",
        "已算出每个样本的后验概率；{n} 个样本中有 {sure} 个的最大后验概率超过 90%。",
    ),
    "e.touch": (
        "The lower bound now touches the log-likelihood, at {L}.",
        "此时下界与对数似然相等，都是 {L}。",
    ),
    "e.gap": (
        "The lower bound is {B}, but the log-likelihood is {L}.",
        "下界为 {B}，而对数似然为 {L}。",
    ),
    "m": (
        "Each Gaussian was refitted to its share of the points: {L}, and {B}.",
        "按后验概率更新了各成分的均值、协方差和混合系数：{L}，{B}。",
    ),
    "kmeans.converged": (
        "The centers would not move again, so k-means has converged.",
        "聚类中心不会再移动，算法已收敛。",
    ),
    "gmm.converged": (
        "The last M-step gained almost nothing, so EM has converged.",
        "上一个 M 步几乎没有带来提升，算法已收敛。",
    ),
    "max_iter": (
        "The run stops here at max_iter = {limit}, without having converged.",
        "已达到最大迭代次数（max_iter = {limit}），尚未收敛。",
    ),
    "event.kmeans.empty": (
        "Cluster {j} had no points, so its center jumped to the point farthest from its own "
        "center.",
        "簇 {j} 没有样本，已把它的中心移到“离自己的聚类中心最远”的那个样本处。",
    ),
    "event.gmm.empty": (
        "Gaussian {j} had no share of any point, so it restarts on the worst-explained point.",
        "成分 {j} 没有分到任何样本，已在拟合最差的样本处重新初始化。",
    ),
    "event.collapse": (
        "Gaussian {j} has collapsed: only the covariance floor keeps it from shrinking to nothing.",
        "成分 {j} 发生坍缩，全靠协方差下限才没有缩成一点。",
    ),
    "event.departs": (
        "Your {step} first departs from the right step here: {detail}",
        "你的 {step} 在这里第一次偏离正确结果：{detail}",
    ),
    "event.worse": (
        "The fit got worse, which the right steps never allow ({detail}).",
        "拟合变差了（{detail}），正确的步骤不会出现这种情况。",
    ),
    "event.failed": ("Your {step} stopped the run: {detail}", "你的 {step} 使运行中止：{detail}"),
    # Pictures
    "iteration": ("iteration", "迭代轮数"),
    "iteration.squeezed": ("iteration (log scale)", "迭代轮数（对数刻度）"),
    "objective": ("objective J", "目标函数 J"),
    "log_likelihood": ("log-likelihood L", "对数似然 L"),
    "gap": ("gap = {gap}", "差距 = {gap}"),
    "lower_bound": ("lower bound", "下界"),
    "legend.assign": ("after assigning", "分配样本后"),
    "legend.recompute": ("after moving centers", "更新中心后"),
    "column": ("column {c}", "第 {c} 列"),
    "sizes": ("sizes", "样本数"),
    "weights": ("weights", "混合系数"),
    "density": ("density", "概率密度"),
    "component": ("principal component {c} ({share:.0%})", "第 {c} 主成分（{share:.0%}）"),
    "not_to_scale": ("axes not to the same scale", "两轴比例不同"),
    "sampled": ("showing {shown:,} of {n:,} points", "显示 {n:,} 个样本中的 {shown:,} 个"),
    "compare.J": ("J: look for a bend", "J：寻找“肘部”"),
    "compare.silhouette": ("silhouette: higher is better", "轮廓系数：越大越好"),
    "compare.bic": ("BIC: lower is better", "BIC：越小越好"),
    "no_font": (
        "No font on this computer can draw Chinese. Install Noto Sans CJK (on Debian or Ubuntu: "
        "sudo apt install fonts-noto-cjk; on Windows: add the Chinese language's fonts in "
        "Settings), then restart Python.",
        "没有找到中文字体。请安装 Noto Sans CJK（Debian 或 Ubuntu：sudo apt install "
        "fonts-noto-cjk；Windows：在“设置”中添加中文补充字体），然后重启 Python。",
    ),
}
