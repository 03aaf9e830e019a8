<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN">
  <context>
    <name>Addresses</name>
    <message>
      <source>A file, a folder or a glob, such as gs://bucket/data/train-* or s3://bucket/data,
or the https:// address of a file. Only what you look at is fetched.</source>
      <translation>文件、文件夹或通配符，例如 gs://bucket/data/train-* 或 s3://bucket/data，
也可以是某个文件的 https:// 地址。只下载你查看的部分。</translation>
    </message>
    <message>
      <source>Open an address</source>
      <translation>打开地址</translation>
    </message>
  </context>
  <context>
    <name>Badges</name>
    <message>
      <source>Also in another split: {0}</source>
      <translation>另一划分中也有：{0}</translation>
    </message>
    <message>
      <source>Nearly the same as {0}</source>
      <translation>与 {0} 几乎相同</translation>
    </message>
    <message>
      <source>Same image as {0}</source>
      <translation>与 {0} 图像相同</translation>
    </message>
  </context>
  <context>
    <name>Banner</name>
    <message>
      <source>An unexpected error, noted in the log: {0}</source>
      <translation>发生意外错误，已写入日志：{0}</translation>
    </message>
    <message>
      <source>Details</source>
      <translation>详情</translation>
    </message>
    <message>
      <source>Dismiss</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Do what the message offers</source>
      <translation>执行消息中建议的操作</translation>
    </message>
    <message>
      <source>Hide this message</source>
      <translation>隐藏此消息</translation>
    </message>
    <message>
      <source>Show or hide the details</source>
      <translation>显示或隐藏详情</translation>
    </message>
    <message>
      <source>The details of the message</source>
      <translation>消息的详情</translation>
    </message>
  </context>
  <context>
    <name>BatchView</name>
    <message>
      <source>Key</source>
      <translation>键</translation>
    </message>
    <message>
      <source>Pictures</source>
      <translation>图像</translation>
    </message>
    <message>
      <source>Run it to see what the model would get.</source>
      <translation>运行后可看到模型将得到的输入。</translation>
    </message>
    <message>
      <source>Shape</source>
      <translation>形状</translation>
    </message>
    <message>
      <source>Tensors</source>
      <translation>张量</translation>
    </message>
    <message>
      <source>The first batch, from {0} in {1:.1f} s</source>
      <translation>第一个批次，来自 {0}，用时 {1:.1f} 秒</translation>
    </message>
    <message>
      <source>The first records as they left the module, with their annotations</source>
      <translation>模块输出的前几条记录及其标注</translation>
    </message>
    <message>
      <source>The first records, from {0} in {1:.1f} s. The table is of the first one.</source>
      <translation>前几条记录，来自 {0}，用时 {1:.1f} 秒。表中是第一条。</translation>
    </message>
    <message>
      <source>The type, shape and values of each key</source>
      <translation>每个键的类型、形状和值</translation>
    </message>
    <message>
      <source>Type</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>值</translation>
    </message>
  </context>
  <context>
    <name>BrowseScreen</name>
    <message>
      <source>Fix</source>
      <translation>修正</translation>
    </message>
    <message>
      <source>Fix poses, and change classes and features</source>
      <translation>修正姿态，修改类别和特征</translation>
    </message>
    <message>
      <source>Grid</source>
      <translation>网格</translation>
    </message>
    <message>
      <source>Table</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Tag records, and save or load tags</source>
      <translation>给记录加标记，保存或加载标记</translation>
    </message>
    <message>
      <source>Tags</source>
      <translation>标记</translation>
    </message>
  </context>
  <context>
    <name>Browser</name>
    <message>
      <source>Browse</source>
      <translation>浏览</translation>
    </message>
    <message>
      <source>Filter the records</source>
      <translation>筛选记录</translation>
    </message>
    <message>
      <source>Your latest tags or edits could not be stored, and will be lost. Go on all the same?</source>
      <translation>最新的标记或编辑未能存储，将会丢失。仍要继续吗？</translation>
    </message>
    <message>
      <source>{0:,} records</source>
      <translation>{0:,} 条记录</translation>
    </message>
    <message>
      <source>{0} is given to {1}</source>
      <translation>已给{1}加上 {0}</translation>
    </message>
    <message>
      <source>{0} is taken from {1}</source>
      <translation>已从{1}去掉 {0}</translation>
    </message>
  </context>
  <context>
    <name>BuildCheck</name>
    <message>
      <source>Checking the new dataset: record {0:,} of {1:,}…</source>
      <translation>正在检查新数据集：第 {0:,} 条，共 {1:,} 条…</translation>
    </message>
    <message>
      <source>Checking the new dataset…</source>
      <translation>正在检查新数据集…</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>The health check found: {0}. Open the dataset and see Health.</source>
      <translation>健康检查发现：{0}。请打开数据集，查看“健康检查”。</translation>
    </message>
  </context>
  <context>
    <name>CandidateGrid</name>
    <message>
      <source>Candidate</source>
      <translation>候选</translation>
    </message>
    <message>
      <source>Read the feature this way. A size is height × width × channels</source>
      <translation>按这种方式读取特征。尺寸为高 × 宽 × 通道</translation>
    </message>
  </context>
  <context>
    <name>Card</name>
    <message>
      <source>Choose the folder…</source>
      <translation>选择文件夹…</translation>
    </message>
    <message>
      <source>Click one to see it</source>
      <translation>点击查看</translation>
    </message>
    <message>
      <source>Go back to the choice that would keep them</source>
      <translation>回到可以保留它们的选项</translation>
    </message>
    <message>
      <source>Open the folder of the marked one</source>
      <translation>打开所标记项的文件夹</translation>
    </message>
    <message>
      <source>Show file</source>
      <translation>显示文件</translation>
    </message>
  </context>
  <context>
    <name>ChangesBar</name>
    <message>
      <source>1 change, not saved</source>
      <translation>1 处修改，未保存</translation>
    </message>
    <message>
      <source>1 change, saved</source>
      <translation>1 处修改，已保存</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Save as new dataset…</source>
      <translation>另存为新数据集…</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Write a copy with the changes made. Your files stay as they are</source>
      <translation>写出应用了修改的副本。原文件保持不变</translation>
    </message>
    <message>
      <source>{0:,} changes, not saved</source>
      <translation>{0:,} 处修改，未保存</translation>
    </message>
    <message>
      <source>{0:,} changes, saved</source>
      <translation>{0:,} 处修改，已保存</translation>
    </message>
  </context>
  <context>
    <name>Chart</name>
    <message>
      <source>all {0:,} are visible in every pose</source>
      <translation>全部 {0:,} 个在每个姿态中都可见</translation>
    </message>
    <message>
      <source>always {0}</source>
      <translation>均为 {0}</translation>
    </message>
    <message>
      <source>from about {0} to {1}</source>
      <translation>约为 {0} 至 {1}</translation>
    </message>
    <message>
      <source>{0:,} values, each once: {1}</source>
      <translation>{0:,} 个值，各出现一次：{1}</translation>
    </message>
    <message>
      <source>{0:,} visible, {1:,} hidden, {2:,} unlabelled</source>
      <translation>{0:,} 个可见，{1:,} 个不可见，{2:,} 个未标注</translation>
    </message>
  </context>
  <context>
    <name>ChartBoard</name>
    <message>
      <source>Box size (√area in pixels)</source>
      <translation>框大小（√面积，像素）</translation>
    </message>
    <message>
      <source>Boxes in a record</source>
      <translation>每条记录的框数</translation>
    </message>
    <message>
      <source>Bytes</source>
      <translation>字节数</translation>
    </message>
    <message>
      <source>Bytes in a record</source>
      <translation>每条记录的字节数</translation>
    </message>
    <message>
      <source>Class</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Class by position in the files</source>
      <translation>类别在文件中的位置分布</translation>
    </message>
    <message>
      <source>Image format</source>
      <translation>图像格式</translation>
    </message>
    <message>
      <source>Image height</source>
      <translation>图像高度</translation>
    </message>
    <message>
      <source>Image size</source>
      <translation>图像尺寸</translation>
    </message>
    <message>
      <source>Image width</source>
      <translation>图像宽度</translation>
    </message>
    <message>
      <source>Joints</source>
      <translation>关键点</translation>
    </message>
    <message>
      <source>Mean in each record</source>
      <translation>每条记录的均值</translation>
    </message>
    <message>
      <source>Number of values</source>
      <translation>值的个数</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Values of {0}</source>
      <translation>{0} 的取值</translation>
    </message>
    <message>
      <source>hidden</source>
      <translation>不可见</translation>
    </message>
    <message>
      <source>no split</source>
      <translation>未划分</translation>
    </message>
    <message>
      <source>unlabelled</source>
      <translation>未标注</translation>
    </message>
    <message>
      <source>visible</source>
      <translation>可见</translation>
    </message>
  </context>
  <context>
    <name>ChartCard</name>
    <message>
      <source>Click a bar, or use the arrow keys and Enter, to see its records</source>
      <translation>点击柱条，或用方向键和回车键，查看对应的记录</translation>
    </message>
    <message>
      <source>the {0:,} commonest of {1:,}</source>
      <translation>最常见的 {0:,} 个，共 {1:,} 个</translation>
    </message>
  </context>
  <context>
    <name>Chip</name>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove this condition</source>
      <translation>移除此条件</translation>
    </message>
  </context>
  <context>
    <name>Choices</name>
    <message>
      <source>Advanced</source>
      <translation>高级</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Keys, encoding, shards, compression and cluster</source>
      <translation>键、编码、分片、压缩和集群</translation>
    </message>
    <message>
      <source>Pictures</source>
      <translation>图像</translation>
    </message>
    <message>
      <source>Reading the source</source>
      <translation>读取来源</translation>
    </message>
    <message>
      <source>Records</source>
      <translation>记录</translation>
    </message>
    <message>
      <source>Splits</source>
      <translation>划分</translation>
    </message>
    <message>
      <source>What will read it?</source>
      <translation>由什么来读取？</translation>
    </message>
    <message>
      <source>Where it runs</source>
      <translation>运行位置</translation>
    </message>
  </context>
  <context>
    <name>Chooser</name>
    <message>
      <source>Choose a folder…</source>
      <translation>选择文件夹…</translation>
    </message>
    <message>
      <source>Choose files…</source>
      <translation>选择文件…</translation>
    </message>
    <message>
      <source>Compare with</source>
      <translation>比较目标</translation>
    </message>
    <message>
      <source>Compare with a folder of shards</source>
      <translation>与一个文件夹中的分片比较</translation>
    </message>
    <message>
      <source>Compare with another dataset</source>
      <translation>与另一个数据集比较</translation>
    </message>
    <message>
      <source>Compare with files in a bucket or on the web</source>
      <translation>与存储桶或网上的文件比较</translation>
    </message>
    <message>
      <source>Compare with one or more files</source>
      <translation>与一个或多个文件比较</translation>
    </message>
    <message>
      <source>Datasets that you opened lately</source>
      <translation>最近打开过的数据集</translation>
    </message>
    <message>
      <source>Pending changes</source>
      <translation>未保存的更改</translation>
    </message>
    <message>
      <source>Recent</source>
      <translation>最近打开</translation>
    </message>
    <message>
      <source>See which records were added, removed or changed, before and after side by side. Their order, shards and compression do not matter.</source>
      <translation>查看哪些记录被新增、删除或更改，并排对照之前和之后。顺序、分片和压缩方式不影响结果。</translation>
    </message>
    <message>
      <source>Type an address…</source>
      <translation>输入地址…</translation>
    </message>
  </context>
  <context>
    <name>ClassList</name>
    <message>
      <source>Classes</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Untick one to leave it out. Double-click to rename it; the same name merges two.</source>
      <translation>取消勾选即可排除。双击可重命名；同名的类别会合并。</translation>
    </message>
  </context>
  <context>
    <name>CodeTab</name>
    <message>
      <source>(no split)</source>
      <translation>（未划分）</translation>
    </message>
    <message>
      <source>A Python module that needs nothing of this app</source>
      <translation>不依赖本应用的 Python 模块</translation>
    </message>
    <message>
      <source>Batch</source>
      <translation>批次</translation>
    </message>
    <message>
      <source>Code</source>
      <translation>代码</translation>
    </message>
    <message>
      <source>Copied.</source>
      <translation>已复制。</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Copy the code on show to the clipboard</source>
      <translation>将显示的代码复制到剪贴板</translation>
    </message>
    <message>
      <source>Description</source>
      <translation>特征描述</translation>
    </message>
    <message>
      <source>Folder for the index files</source>
      <translation>索引文件的保存文件夹</translation>
    </message>
    <message>
      <source>For the tfrecord package's TFRecordDataset</source>
      <translation>用于 tfrecord 包的 TFRecordDataset</translation>
    </message>
    <message>
      <source>How far the work has come</source>
      <translation>当前进度</translation>
    </message>
    <message>
      <source>Index files written to {0}: {1}</source>
      <translation>索引文件已写入 {0}：{1}</translation>
    </message>
    <message>
      <source>Module</source>
      <translation>模块</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Python (*.py)</source>
      <translation>Python 文件 (*.py)</translation>
    </message>
    <message>
      <source>Read all records</source>
      <translation>读取全部记录</translation>
    </message>
    <message>
      <source>Reading the dataset's features…</source>
      <translation>正在读取数据集的特征…</translation>
    </message>
    <message>
      <source>Resize</source>
      <translation>缩放</translation>
    </message>
    <message>
      <source>Run it</source>
      <translation>运行</translation>
    </message>
    <message>
      <source>Run it to see what the model would get.</source>
      <translation>运行后可看到模型将得到的输入。</translation>
    </message>
    <message>
      <source>Run the module in a separate process and show its first batch</source>
      <translation>在独立进程中运行模块，并显示第一个批次</translation>
    </message>
    <message>
      <source>Save the module</source>
      <translation>保存模块</translation>
    </message>
    <message>
      <source>Save the module as a Python file</source>
      <translation>将模块保存为 Python 文件</translation>
    </message>
    <message>
      <source>Saved as {0}</source>
      <translation>已保存为 {0}</translation>
    </message>
    <message>
      <source>Save…</source>
      <translation>保存…</translation>
    </message>
    <message>
      <source>Starting {0}…</source>
      <translation>正在启动 {0}…</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>The code, or what it gives</source>
      <translation>代码，或其运行结果</translation>
    </message>
    <message>
      <source>The module gave no batch.</source>
      <translation>模块没有输出任何批次。</translation>
    </message>
    <message>
      <source>The pictures differ in size, so a batch needs a resize.</source>
      <translation>图像尺寸不一，需要缩放才能组成批次。</translation>
    </message>
    <message>
      <source>These choices become the defaults of the module's arguments.</source>
      <translation>这些选项将成为模块参数的默认值。</translation>
    </message>
    <message>
      <source>Write an index of each plain file, for the tfrecord package and DALI, into a folder you choose</source>
      <translation>为每个未压缩文件生成索引（供 tfrecord 包和 DALI 使用），写入所选文件夹</translation>
    </message>
    <message>
      <source>Write index files…</source>
      <translation>生成索引文件…</translation>
    </message>
  </context>
  <context>
    <name>ColumnRoles</name>
    <message>
      <source>Columns</source>
      <translation>列</translation>
    </message>
    <message>
      <source>Role of {0}</source>
      <translation>{0} 的用途</translation>
    </message>
    <message>
      <source>The first {0} of {1:,} columns. Give any other its role under Advanced.</source>
      <translation>共 {1:,} 列，显示前 {0} 列。其余列的角色请在“高级”中指定。</translation>
    </message>
    <message>
      <source>What each column is taken to be</source>
      <translation>每一列被识别成什么</translation>
    </message>
    <message>
      <source>What this column is</source>
      <translation>这一列的用途</translation>
    </message>
  </context>
  <context>
    <name>CompareScreen</name>
    <message>
      <source>After</source>
      <translation>之后</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>之前</translation>
    </message>
    <message>
      <source>Choose what to compare with</source>
      <translation>选择比较目标</translation>
    </message>
    <message>
      <source>Compare again</source>
      <translation>重新比较</translation>
    </message>
    <message>
      <source>Compare with</source>
      <translation>比较目标</translation>
    </message>
    <message>
      <source>Comparing needs every record of the remote dataset.</source>
      <translation>比较需要远程数据集的全部记录。</translation>
    </message>
    <message>
      <source>Comparing…</source>
      <translation>正在比较…</translation>
    </message>
    <message>
      <source>Exchange</source>
      <translation>对调</translation>
    </message>
    <message>
      <source>Exchange before and after</source>
      <translation>对调之前和之后</translation>
    </message>
    <message>
      <source>Fetch all {0}</source>
      <translation>下载全部 {0}</translation>
    </message>
    <message>
      <source>Pending changes</source>
      <translation>未保存的更改</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Stop comparing</source>
      <translation>停止比较</translation>
    </message>
    <message>
      <source>Stopped before the comparison was finished.</source>
      <translation>比较尚未完成，已停止。</translation>
    </message>
    <message>
      <source>The two could not be compared.</source>
      <translation>无法比较这两个数据集。</translation>
    </message>
    <message>
      <source>What was read so far is kept</source>
      <translation>已读取的内容会保留</translation>
    </message>
    <message>
      <source>Your cloud may charge for the traffic</source>
      <translation>云服务可能会对流量收费</translation>
    </message>
    <message>
      <source>{0}, as stored</source>
      <translation>{0}（已存储的内容）</translation>
    </message>
  </context>
  <context>
    <name>Core</name>
    <message>
      <source>(x − 127.5) / 128</source>
      <translation>(x − 127.5) / 128</translation>
    </message>
    <message>
      <source>.npz and .npy files, MNIST's IDX files, or CIFAR-10 and CIFAR-100</source>
      <translation>.npz 和 .npy 文件、MNIST 的 IDX 文件，或 CIFAR-10 和 CIFAR-100</translation>
    </message>
    <message>
      <source>.parquet files, as on the Hugging Face Hub, with pictures inside, by path or none</source>
      <translation>.parquet 文件（如 Hugging Face Hub 上的），图片可内嵌、以路径给出或没有</translation>
    </message>
    <message>
      <source>0</source>
      <translation>0</translation>
    </message>
    <message>
      <source>3D joints do not fit</source>
      <translation>3D 关键点不吻合</translation>
    </message>
    <message>
      <source>95</source>
      <translation>95</translation>
    </message>
    <message>
      <source>A .rec and an .idx with each image and its label.</source>
      <translation>一个 .rec 和一个 .idx，含每张图像及其标签。</translation>
    </message>
    <message>
      <source>A Dask scheduler, such as tcp://HOST:8786, whose workers see the source and the output folder</source>
      <translation>Dask 调度器，如 tcp://HOST:8786，其工作进程须能访问数据源和输出文件夹</translation>
    </message>
    <message>
      <source>A FixedLenFeature fails on these records. Pad or cut the list to the usual length, or use a VarLenFeature.</source>
      <translation>FixedLenFeature 读这些记录会失败。请把列表补齐或截到通常的长度，或改用 VarLenFeature。</translation>
    </message>
    <message>
      <source>A column for each feature. Hugging Face datasets loads the folder with its images, classes and splits.</source>
      <translation>每个特征一列。Hugging Face datasets 可直接加载该文件夹，包括图像、类别和划分。</translation>
    </message>
    <message>
      <source>A column of 0 and 1 for each class</source>
      <translation>每个类别一列 0 和 1</translation>
    </message>
    <message>
      <source>A detector learns nothing from these. Check that the annotations were found and matched to their images.</source>
      <translation>检测模型从中学不到任何东西。请检查是否找到了标注，以及标注是否与图像对应。</translation>
    </message>
    <message>
      <source>A folder for each class. Stored files are not re-encoded.</source>
      <translation>每个类别一个文件夹。已存储的文件不会重新编码。</translation>
    </message>
    <message>
      <source>A joint at or below this confidence is unlabelled, and does not move the crop</source>
      <translation>置信度不高于此值的关键点视为未标注，且不影响裁剪</translation>
    </message>
    <message>
      <source>A label map or a list of names, which settles the classes' numbers</source>
      <translation>标签映射或名称列表，用于确定类别编号</translation>
    </message>
    <message>
      <source>A line for each record, with images and other bytes in base64.</source>
      <translation>每条记录一行，图像和其他字节用 base64 表示。</translation>
    </message>
    <message>
      <source>A list in brackets</source>
      <translation>方括号中的列表</translation>
    </message>
    <message>
      <source>A list of unusual length</source>
      <translation>列表长度异常</translation>
    </message>
    <message>
      <source>A name in DeepLabCut's table, or the number of a track</source>
      <translation>DeepLabCut 表格中的名称，或轨迹编号</translation>
    </message>
    <message>
      <source>A new or empty folder to write to</source>
      <translation>用于写入的新文件夹或空文件夹</translation>
    </message>
    <message>
      <source>A new order in each epoch</source>
      <translation>每个 epoch 使用新的顺序</translation>
    </message>
    <message>
      <source>A row for each label</source>
      <translation>每个标签一行</translation>
    </message>
    <message>
      <source>A row for each record, with images and other bytes in files beside it.</source>
      <translation>每条记录一行，图像和其他字节另存为旁边的文件。</translation>
    </message>
    <message>
      <source>A row of totals</source>
      <translation>合计行</translation>
    </message>
    <message>
      <source>A row of units</source>
      <translation>单位行</translation>
    </message>
    <message>
      <source>A shuffle buffer smaller than the dataset will give batches of one class. Export a shuffled copy.</source>
      <translation>打乱缓冲区小于数据集时，一个批次会只含一个类别。请导出一份打乱的副本。</translation>
    </message>
    <message>
      <source>A trainer takes them for fractions, far outside the image. Divide x by the width and y by the height.</source>
      <translation>训练程序会把它们当作比例，落在图像之外很远。请把 x 除以宽度，y 除以高度。</translation>
    </message>
    <message>
      <source>A video's frame with its number, class and joints</source>
      <translation>视频帧及其帧号、类别和关键点</translation>
    </message>
    <message>
      <source>All</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>All three</source>
      <translation>以上三者</translation>
    </message>
    <message>
      <source>An image with no annotation file: keep writes it with no objects, and skip leaves it out</source>
      <translation>没有标注文件的图像：keep 写入为无目标的记录，skip 跳过</translation>
    </message>
    <message>
      <source>Any</source>
      <translation>任意</translation>
    </message>
    <message>
      <source>Any usual one</source>
      <translation>任意常见后缀</translation>
    </message>
    <message>
      <source>Apostrophes</source>
      <translation>撇号</translation>
    </message>
    <message>
      <source>Arrays</source>
      <translation>数组</translation>
    </message>
    <message>
      <source>As stored</source>
      <translation>保持原样</translation>
    </message>
    <message>
      <source>As the files suggest</source>
      <translation>根据文件判断</translation>
    </message>
    <message>
      <source>As they are</source>
      <translation>保持原样</translation>
    </message>
    <message>
      <source>Augment for training</source>
      <translation>训练时增强</translation>
    </message>
    <message>
      <source>Automatic</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>Average of the area</source>
      <translation>区域平均</translation>
    </message>
    <message>
      <source>Bad boxes</source>
      <translation>异常框</translation>
    </message>
    <message>
      <source>Bar</source>
      <translation>竖线</translation>
    </message>
    <message>
      <source>Batch size</source>
      <translation>批次大小</translation>
    </message>
    <message>
      <source>Beside the shards</source>
      <translation>放在分片旁</translation>
    </message>
    <message>
      <source>Blank image</source>
      <translation>空白图像</translation>
    </message>
    <message>
      <source>Blue first (BGR)</source>
      <translation>蓝色在前 (BGR)</translation>
    </message>
    <message>
      <source>Boxes, keypoints and masks for the Object Detection API</source>
      <translation>框、关键点和掩码，用于 Object Detection API</translation>
    </message>
    <message>
      <source>By its name</source>
      <translation>按名称判断</translation>
    </message>
    <message>
      <source>COCO</source>
      <translation>COCO</translation>
    </message>
    <message>
      <source>CSV</source>
      <translation>CSV</translation>
    </message>
    <message>
      <source>CSV table</source>
      <translation>CSV 表格</translation>
    </message>
    <message>
      <source>CVAT</source>
      <translation>CVAT</translation>
    </message>
    <message>
      <source>Captions</source>
      <translation>图像描述</translation>
    </message>
    <message>
      <source>Check that the writer fills its features, and that it serialises the Example that holds them.</source>
      <translation>请检查写入程序是否填入了特征，以及序列化的是否是含有这些特征的 Example。</translation>
    </message>
    <message>
      <source>Checking the cluster</source>
      <translation>正在检查集群</translation>
    </message>
    <message>
      <source>Checking the source</source>
      <translation>正在核对来源</translation>
    </message>
    <message>
      <source>Checking with TensorFlow</source>
      <translation>正在用 TensorFlow 校验</translation>
    </message>
    <message>
      <source>Class names</source>
      <translation>类别名称</translation>
    </message>
    <message>
      <source>Clips folder</source>
      <translation>视频文件夹</translation>
    </message>
    <message>
      <source>Cluster</source>
      <translation>集群</translation>
    </message>
    <message>
      <source>Columns</source>
      <translation>列</translation>
    </message>
    <message>
      <source>Comma</source>
      <translation>逗号</translation>
    </message>
    <message>
      <source>Comparing images</source>
      <translation>正在比对图像</translation>
    </message>
    <message>
      <source>Comparing records</source>
      <translation>正在比对记录</translation>
    </message>
    <message>
      <source>Compression</source>
      <translation>压缩</translation>
    </message>
    <message>
      <source>Condition</source>
      <translation>条件</translation>
    </message>
    <message>
      <source>Convert these images to match the rest, or decode with channels=3.</source>
      <translation>请将这些图像转换成与其余一致，或解码时指定 channels=3。</translation>
    </message>
    <message>
      <source>Copy manifest.json again together with its shards, or build the dataset again.</source>
      <translation>请将 manifest.json 与其分片一起重新复制，或重新构建数据集。</translation>
    </message>
    <message>
      <source>Copy the file again, or close the writer before the script ends. Repair saves the records before the cut.</source>
      <translation>请重新复制文件，或在脚本结束前关闭 writer。“修复”可保留截断处之前的记录。</translation>
    </message>
    <message>
      <source>Copy the missing files, or finish the build that writes them.</source>
      <translation>请补齐缺失的文件，或完成生成它们的构建。</translation>
    </message>
    <message>
      <source>Correct the joints</source>
      <translation>纠正关键点</translation>
    </message>
    <message>
      <source>Counting</source>
      <translation>正在统计</translation>
    </message>
    <message>
      <source>Counting classes</source>
      <translation>正在统计类别</translation>
    </message>
    <message>
      <source>Crop margin</source>
      <translation>裁剪边距</translation>
    </message>
    <message>
      <source>Crop to the person</source>
      <translation>按人物裁剪</translation>
    </message>
    <message>
      <source>Cubic</source>
      <translation>三次</translation>
    </message>
    <message>
      <source>Cut to fill</source>
      <translation>裁剪填满</translation>
    </message>
    <message>
      <source>Damaged record</source>
      <translation>记录损坏</translation>
    </message>
    <message>
      <source>Dark is 0, light is 1</source>
      <translation>深色为 0，浅色为 1</translation>
    </message>
    <message>
      <source>Decimal mark</source>
      <translation>小数点符号</translation>
    </message>
    <message>
      <source>Decode every image</source>
      <translation>解码每张图像</translation>
    </message>
    <message>
      <source>Decoding images</source>
      <translation>正在解码图像</translation>
    </message>
    <message>
      <source>Decompressing</source>
      <translation>正在解压</translation>
    </message>
    <message>
      <source>DeepLab</source>
      <translation>DeepLab</translation>
    </message>
    <message>
      <source>DeepLabCut</source>
      <translation>DeepLabCut</translation>
    </message>
    <message>
      <source>Delete its objects, and the records that are of this class alone</source>
      <translation>删除该类别的目标，以及只属于该类别的记录</translation>
    </message>
    <message>
      <source>Drawing sample clips</source>
      <translation>正在绘制示例视频</translation>
    </message>
    <message>
      <source>Drawn on</source>
      <translation>标注方向</translation>
    </message>
    <message>
      <source>Drop a class</source>
      <translation>去掉类别</translation>
    </message>
    <message>
      <source>Each column under its own name</source>
      <translation>每列使用自己的名称</translation>
    </message>
    <message>
      <source>Each file again under its own name, with every record that can be saved.</source>
      <translation>按原文件名重写每个文件，保留所有可挽救的记录。</translation>
    </message>
    <message>
      <source>Each is an object</source>
      <translation>每个点是一个目标</translation>
    </message>
    <message>
      <source>Empty file</source>
      <translation>空文件</translation>
    </message>
    <message>
      <source>Encoding</source>
      <translation>编码</translation>
    </message>
    <message>
      <source>Every Nth frame</source>
      <translation>每 N 帧取一帧</translation>
    </message>
    <message>
      <source>Faces, as in WebFace</source>
      <translation>人脸（WebFace 格式）</translation>
    </message>
    <message>
      <source>Features differ between records</source>
      <translation>各记录的特征不一致</translation>
    </message>
    <message>
      <source>Fetch the real file, or keep this one out of the pattern that you read.</source>
      <translation>请获取真正的文件，或把此文件排除在读取的匹配模式之外。</translation>
    </message>
    <message>
      <source>File cut short</source>
      <translation>文件被截断</translation>
    </message>
    <message>
      <source>File name, in place of shards</source>
      <translation>文件名，代替分片</translation>
    </message>
    <message>
      <source>Files in each split; one for about 200 MB unless given</source>
      <translation>每个划分的文件数；默认约每 200 MB 一个</translation>
    </message>
    <message>
      <source>Finding images</source>
      <translation>正在查找图像</translation>
    </message>
    <message>
      <source>Findings to leave out</source>
      <translation>要排除的问题</translation>
    </message>
    <message>
      <source>Fit</source>
      <translation>适配方式</translation>
    </message>
    <message>
      <source>Flip and shuffle a training split, and leave the other splits as they are</source>
      <translation>翻转并打乱训练划分，其他划分保持原样</translation>
    </message>
    <message>
      <source>Flip at random</source>
      <translation>随机翻转</translation>
    </message>
    <message>
      <source>Flip the frames</source>
      <translation>翻转画面</translation>
    </message>
    <message>
      <source>Folders of masks (images or .npy), as KEY=FOLDER; a mask goes with the image whose key starts its own</source>
      <translation>掩码（图像或 .npy）文件夹，写作 KEY=FOLDER；掩码的键以哪张图像的键开头，就归属哪张图像</translation>
    </message>
    <message>
      <source>Folders whose images are paired by file name, as KEY=FOLDER; each folder in the source unless given</source>
      <translation>按文件名配对图像的文件夹，写作 KEY=FOLDER；默认为数据源中的每个文件夹</translation>
    </message>
    <message>
      <source>Follow this individual</source>
      <translation>跟踪此个体</translation>
    </message>
    <message>
      <source>For</source>
      <translation>框架</translation>
    </message>
    <message>
      <source>For a box that is inverted, empty or outside: fix clips or turns it, and drops it if nothing is left; drop leaves the box out; skip leaves its image out; keep writes it as it is</source>
      <translation>对于颠倒、为空或越界的框：fix 裁剪或调正，若无剩余则丢弃；drop 丢弃该框；skip 跳过整张图像；keep 原样写入</translation>
    </message>
    <message>
      <source>For a trainer</source>
      <translation>用于训练程序</translation>
    </message>
    <message>
      <source>For photos with an EXIF rotation: whether they were annotated upright or as stored; auto goes by the stated size, and else takes upright</source>
      <translation>对于带 EXIF 旋转的照片：标注基于转正后（upright）还是存储时（stored）的方向；auto 按声明的尺寸判断，否则取 upright</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>格式</translation>
    </message>
    <message>
      <source>Frames with joints are scaled and cropped round them, unless this is switched off</source>
      <translation>带关键点的帧会围绕关键点缩放并裁剪，除非关闭此项</translation>
    </message>
    <message>
      <source>Frames with their joints</source>
      <translation>视频帧及其关键点</translation>
    </message>
    <message>
      <source>Frames without a person</source>
      <translation>没有人的帧</translation>
    </message>
    <message>
      <source>From 1 to 100, for images that are encoded as JPEG; 95 unless given</source>
      <translation>1 到 100，用于编码为 JPEG 的图像；默认 95</translation>
    </message>
    <message>
      <source>From the columns</source>
      <translation>由各列决定</translation>
    </message>
    <message>
      <source>From the source</source>
      <translation>取自数据源</translation>
    </message>
    <message>
      <source>Give datasets whose class numbers clash one numbering, by name; the first keeps its numbers</source>
      <translation>类别编号冲突时，按名称统一编号；第一个数据集的编号不变</translation>
    </message>
    <message>
      <source>Give each class one spelling and one number. In a detection set, start the numbers at 1.</source>
      <translation>每个类别只用一种写法和一个编号。检测数据集的编号应从 1 开始。</translation>
    </message>
    <message>
      <source>Give every class the same shares</source>
      <translation>每个类别都按相同比例划分</translation>
    </message>
    <message>
      <source>Give keys other names, as OLD=NEW</source>
      <translation>给键改名，写作 OLD=NEW</translation>
    </message>
    <message>
      <source>Give the colours in OpenCV's order</source>
      <translation>按 OpenCV 的通道顺序输出颜色</translation>
    </message>
    <message>
      <source>Go by the stated size</source>
      <translation>依据标注的尺寸</translation>
    </message>
    <message>
      <source>Guessed</source>
      <translation>自动推测</translation>
    </message>
    <message>
      <source>HMR</source>
      <translation>HMR</translation>
    </message>
    <message>
      <source>Header line</source>
      <translation>表头行</translation>
    </message>
    <message>
      <source>How a picture of other proportions comes to the size: stretch squashes it, fill cuts its middle out, pad centres it on black, and shorter scales its shorter side to the size</source>
      <translation>比例不同的图片如何变成该尺寸：stretch 拉伸变形，fill 裁出中间部分，pad 居中并补黑边，shorter 把短边缩放到该尺寸</translation>
    </message>
    <message>
      <source>How an image's labels are told apart, or no if each row has one class</source>
      <translation>一张图像的多个标签如何区分；每行只有一个类别时选 no</translation>
    </message>
    <message>
      <source>How images are normalised: unit is x / 255, signed is (x - 127.5) / 128, imagenet uses ImageNet's statistics</source>
      <translation>图像的归一化方式：unit 为 x / 255，signed 为 (x - 127.5) / 128，imagenet 使用 ImageNet 的均值和标准差</translation>
    </message>
    <message>
      <source>How images are stored; keep changes only files that a trainer would misread</source>
      <translation>图像的存储方式；keep 只改动训练程序会读错的文件</translation>
    </message>
    <message>
      <source>How many processes convert at once; one for each core unless given</source>
      <translation>同时进行转换的进程数；未指定时每个核心一个</translation>
    </message>
    <message>
      <source>How pixels are resampled; area suits shrinking and is fastest on large JPEGs</source>
      <translation>像素的重采样方式；area 适合缩小，处理大 JPEG 最快</translation>
    </message>
    <message>
      <source>Image and class mask, as DeepLab reads them</source>
      <translation>图像和类别掩码，DeepLab 格式</translation>
    </message>
    <message>
      <source>Image and class number, as InsightFace reads them</source>
      <translation>图像和类别编号，InsightFace 格式</translation>
    </message>
    <message>
      <source>Image and class, as in ImageNet</source>
      <translation>图像和类别（ImageNet 格式）</translation>
    </message>
    <message>
      <source>Image and label only</source>
      <translation>仅图像和标签</translation>
    </message>
    <message>
      <source>Image and mask, as in DeepLab</source>
      <translation>图像和掩码（DeepLab 格式）</translation>
    </message>
    <message>
      <source>Image cannot be decoded</source>
      <translation>图像无法解码</translation>
    </message>
    <message>
      <source>Image folders</source>
      <translation>图像文件夹</translation>
    </message>
    <message>
      <source>Image pairs</source>
      <translation>图像对</translation>
    </message>
    <message>
      <source>Image with its size and label</source>
      <translation>图像及其尺寸和标签</translation>
    </message>
    <message>
      <source>Image, size and class number, as in TensorFlow's tutorial</source>
      <translation>图像、尺寸和类别编号，同 TensorFlow 教程</translation>
    </message>
    <message>
      <source>Image, size, file name and class, as in ImageNet</source>
      <translation>图像、尺寸、文件名和类别，同 ImageNet</translation>
    </message>
    <message>
      <source>ImageNet's statistics</source>
      <translation>ImageNet 均值和标准差</translation>
    </message>
    <message>
      <source>Images and masks</source>
      <translation>图像和掩码</translation>
    </message>
    <message>
      <source>Images folder</source>
      <translation>图像文件夹</translation>
    </message>
    <message>
      <source>Images without a caption</source>
      <translation>没有描述的图像</translation>
    </message>
    <message>
      <source>Impossible box</source>
      <translation>无效的框</translation>
    </message>
    <message>
      <source>In a folder of their own</source>
      <translation>放在单独的文件夹</translation>
    </message>
    <message>
      <source>Index files</source>
      <translation>索引文件</translation>
    </message>
    <message>
      <source>Indexing</source>
      <translation>正在建立索引</translation>
    </message>
    <message>
      <source>Installing the launcher</source>
      <translation>正在安装启动器</translation>
    </message>
    <message>
      <source>Interpolation</source>
      <translation>插值</translation>
    </message>
    <message>
      <source>JPEG</source>
      <translation>JPEG</translation>
    </message>
    <message>
      <source>JPEG quality</source>
      <translation>JPEG 质量</translation>
    </message>
    <message>
      <source>JSON Lines</source>
      <translation>JSON Lines</translation>
    </message>
    <message>
      <source>JSON files that list images and annotations: boxes, keypoints, masks</source>
      <translation>列出图像和标注（框、关键点、掩码）的 JSON 文件</translation>
    </message>
    <message>
      <source>JSON lists of people, each with an image and 16 joints, or MPII's own .mat</source>
      <translation>人物的 JSON 列表（每人一张图像和 16 个关键点），或 MPII 自带的 .mat</translation>
    </message>
    <message>
      <source>Join all splits into one</source>
      <translation>把所有划分合并为一个</translation>
    </message>
    <message>
      <source>Joints are read from the pose files beside each clip, unless this is switched off</source>
      <translation>从每个片段旁的姿态文件读取关键点，除非关闭此项</translation>
    </message>
    <message>
      <source>Joints in pixels</source>
      <translation>关节坐标是像素</translation>
    </message>
    <message>
      <source>Joints of the shape round them</source>
      <translation>作为包围它们的形状的关键点</translation>
    </message>
    <message>
      <source>Keep a person with at least</source>
      <translation>保留人物至少需要</translation>
    </message>
    <message>
      <source>Keep as they are</source>
      <translation>保持不变</translation>
    </message>
    <message>
      <source>Keep frames 0, N, 2N and so on</source>
      <translation>保留第 0、N、2N… 帧</translation>
    </message>
    <message>
      <source>Keep one record for each image, with all of its objects in it.</source>
      <translation>每张图像只保留一条记录，并包含其全部目标。</translation>
    </message>
    <message>
      <source>Keep proportions</source>
      <translation>保持比例</translation>
    </message>
    <message>
      <source>Keep the best copy of each image, and drop the others.</source>
      <translation>每张图像只保留最好的一份，丢弃其余的。</translation>
    </message>
    <message>
      <source>Keep the values</source>
      <translation>保留原值</translation>
    </message>
    <message>
      <source>Keep whole</source>
      <translation>保留整帧</translation>
    </message>
    <message>
      <source>LSP</source>
      <translation>LSP</translation>
    </message>
    <message>
      <source>Labels disagree</source>
      <translation>标签冲突</translation>
    </message>
    <message>
      <source>Layout</source>
      <translation>记录格式</translation>
    </message>
    <message>
      <source>Leave its image out</source>
      <translation>略去其图像</translation>
    </message>
    <message>
      <source>Leave out</source>
      <translation>略去</translation>
    </message>
    <message>
      <source>Leave out a frame with fewer visible joints, before or after the crop</source>
      <translation>裁剪前或裁剪后可见关键点少于此数的帧会被跳过</translation>
    </message>
    <message>
      <source>Leave the box out</source>
      <translation>略去该框</translation>
    </message>
    <message>
      <source>Leave the image out</source>
      <translation>略去该图像</translation>
    </message>
    <message>
      <source>Leave the sides exchanged</source>
      <translation>保持左右互换</translation>
    </message>
    <message>
      <source>Leave them out</source>
      <translation>不写入</translation>
    </message>
    <message>
      <source>Linear</source>
      <translation>线性</translation>
    </message>
    <message>
      <source>Listing clips</source>
      <translation>正在列出视频</translation>
    </message>
    <message>
      <source>Listing files</source>
      <translation>正在列出文件</translation>
    </message>
    <message>
      <source>Listing images</source>
      <translation>正在列出图像</translation>
    </message>
    <message>
      <source>Listing pairs</source>
      <translation>正在列出图像对</translation>
    </message>
    <message>
      <source>Lists differ in length</source>
      <translation>列表长度不一致</translation>
    </message>
    <message>
      <source>Look at each in the window, where one key makes the suggested fix. The command edit --fix odd-pose makes those that are sure.</source>
      <translation>在窗口中逐个查看，按一个键即可采用建议的修正。命令 edit --fix odd-pose 只应用有把握的修正。</translation>
    </message>
    <message>
      <source>Look for a division by zero or a missing value in the source. Fill it in, or leave these records out.</source>
      <translation>请检查数据源中是否有除以零或缺失值。补上该值，或排除这些记录。</translation>
    </message>
    <message>
      <source>Look for a failed read or camera, or for floats from 0 to 1 that were stored as bytes without scaling.</source>
      <translation>请检查是否读取失败或相机故障，或者是否把 0 到 1 的浮点数未经缩放就存成了字节。</translation>
    </message>
    <message>
      <source>Looking at masks</source>
      <translation>正在查看掩码</translation>
    </message>
    <message>
      <source>Looking for records</source>
      <translation>正在查找记录</translation>
    </message>
    <message>
      <source>MPII</source>
      <translation>MPII</translation>
    </message>
    <message>
      <source>MXNet RecordIO</source>
      <translation>MXNet RecordIO</translation>
    </message>
    <message>
      <source>Make all colour</source>
      <translation>全部转为彩色</translation>
    </message>
    <message>
      <source>Make all grey</source>
      <translation>全部转为灰度</translation>
    </message>
    <message>
      <source>Manifest cannot be trusted</source>
      <translation>清单不可信</translation>
    </message>
    <message>
      <source>Mask does not fit</source>
      <translation>掩码不匹配</translation>
    </message>
    <message>
      <source>Mask folders</source>
      <translation>掩码文件夹</translation>
    </message>
    <message>
      <source>Mask ids look like grey levels</source>
      <translation>掩码编号像是灰度值</translation>
    </message>
    <message>
      <source>Mask suffix</source>
      <translation>掩码后缀</translation>
    </message>
    <message>
      <source>Mask values</source>
      <translation>掩码取值</translation>
    </message>
    <message>
      <source>Masks folder</source>
      <translation>掩码文件夹</translation>
    </message>
    <message>
      <source>Match images by</source>
      <translation>图像匹配依据</translation>
    </message>
    <message>
      <source>Matching the records</source>
      <translation>正在匹配记录</translation>
    </message>
    <message>
      <source>Measuring clips</source>
      <translation>正在测量视频</translation>
    </message>
    <message>
      <source>Mend the box</source>
      <translation>修正框</translation>
    </message>
    <message>
      <source>Merge the splits</source>
      <translation>合并各划分</translation>
    </message>
    <message>
      <source>Mirror</source>
      <translation>镜像</translation>
    </message>
    <message>
      <source>Mirror half of the records. Boxes, masks and joints follow, and left and right joints change places.</source>
      <translation>镜像一半的记录。框、掩码和关键点随之翻转，左右关键点互换。</translation>
    </message>
    <message>
      <source>Model Garden, EfficientDet</source>
      <translation>Model Garden、EfficientDet</translation>
    </message>
    <message>
      <source>Move and scale joints with the crop, and mark those that fall outside it as not visible.</source>
      <translation>请让关键点随裁剪一起平移和缩放，并把落在裁剪区域外的标为不可见。</translation>
    </message>
    <message>
      <source>NaN or infinity</source>
      <translation>NaN 或无穷大</translation>
    </message>
    <message>
      <source>Near the source</source>
      <translation>数据源附近</translation>
    </message>
    <message>
      <source>Nearest pixel</source>
      <translation>最近邻</translation>
    </message>
    <message>
      <source>Nearly the same image</source>
      <translation>图像几乎相同</translation>
    </message>
    <message>
      <source>New shards. Each record stays byte for byte as it is.</source>
      <translation>生成新的分片。每条记录逐字节保持不变。</translation>
    </message>
    <message>
      <source>New splits</source>
      <translation>重新划分</translation>
    </message>
    <message>
      <source>No batches</source>
      <translation>不分批</translation>
    </message>
    <message>
      <source>No face points</source>
      <translation>不含面部关键点</translation>
    </message>
    <message>
      <source>No objects</source>
      <translation>没有目标</translation>
    </message>
    <message>
      <source>No split</source>
      <translation>不划分</translation>
    </message>
    <message>
      <source>No trainer in particular</source>
      <translation>不针对特定训练程序</translation>
    </message>
    <message>
      <source>None: this machine</source>
      <translation>无：使用本机</translation>
    </message>
    <message>
      <source>Not a TFRecord file</source>
      <translation>不是 TFRecord 文件</translation>
    </message>
    <message>
      <source>Nothing is squashed or lost.</source>
      <translation>不会变形，也不会丢失内容。</translation>
    </message>
    <message>
      <source>Nothing is squashed. What lies at the edges is lost, with its annotations.</source>
      <translation>不会变形。边缘的内容及其标注会丢失。</translation>
    </message>
    <message>
      <source>NumPy arrays</source>
      <translation>NumPy 数组</translation>
    </message>
    <message>
      <source>Number them from 0</source>
      <translation>从 0 起重新编号</translation>
    </message>
    <message>
      <source>Object Detection API</source>
      <translation>Object Detection API</translation>
    </message>
    <message>
      <source>Objects, as in the Object Detection API</source>
      <translation>目标（Object Detection API 格式）</translation>
    </message>
    <message>
      <source>Odd pose</source>
      <translation>异常姿态</translation>
    </message>
    <message>
      <source>Of several people, follow</source>
      <translation>多人时跟踪</translation>
    </message>
    <message>
      <source>One 8-bit channel each</source>
      <translation>均为 8 位单通道</translation>
    </message>
    <message>
      <source>One class a row</source>
      <translation>每行一个类别</translation>
    </message>
    <message>
      <source>One file</source>
      <translation>单个文件</translation>
    </message>
    <message>
      <source>One file a clip</source>
      <translation>每个视频一个文件</translation>
    </message>
    <message>
      <source>One object an image</source>
      <translation>每张图像一个目标</translation>
    </message>
    <message>
      <source>One person a record with LSP joints, as HMR reads them</source>
      <translation>每条记录一个人，含 LSP 关键点，HMR 格式</translation>
    </message>
    <message>
      <source>One person a record, as in HMR</source>
      <translation>每条记录一个人（HMR 格式）</translation>
    </message>
    <message>
      <source>Only the records that match, such as label = 3</source>
      <translation>只取符合条件的记录，如 label = 3</translation>
    </message>
    <message>
      <source>OpenPose</source>
      <translation>OpenPose</translation>
    </message>
    <message>
      <source>Original size</source>
      <translation>原始尺寸</translation>
    </message>
    <message>
      <source>Outlines are written as one mask an object, unless this is switched off</source>
      <translation>轮廓写为每个目标一张掩码，除非关闭此项</translation>
    </message>
    <message>
      <source>Output folder</source>
      <translation>输出文件夹</translation>
    </message>
    <message>
      <source>PASCAL VOC</source>
      <translation>PASCAL VOC</translation>
    </message>
    <message>
      <source>PNG</source>
      <translation>PNG</translation>
    </message>
    <message>
      <source>Pad with black</source>
      <translation>补黑边</translation>
    </message>
    <message>
      <source>Parquet</source>
      <translation>Parquet</translation>
    </message>
    <message>
      <source>Parted by bars</source>
      <translation>以竖线分隔</translation>
    </message>
    <message>
      <source>Parted by commas</source>
      <translation>以逗号分隔</translation>
    </message>
    <message>
      <source>Parted by semicolons</source>
      <translation>以分号分隔</translation>
    </message>
    <message>
      <source>Parted by spaces</source>
      <translation>以空格分隔</translation>
    </message>
    <message>
      <source>People and things are squashed where the proportions differ.</source>
      <translation>比例不同时，人和物体会变形。</translation>
    </message>
    <message>
      <source>Person's height</source>
      <translation>人物高度</translation>
    </message>
    <message>
      <source>Pixels kept on each side of the person's centre</source>
      <translation>人物中心每侧保留的像素数</translation>
    </message>
    <message>
      <source>Planning</source>
      <translation>正在规划</translation>
    </message>
    <message>
      <source>Point</source>
      <translation>点</translation>
    </message>
    <message>
      <source>Points in no group</source>
      <translation>未分组的点</translation>
    </message>
    <message>
      <source>Points without bones</source>
      <translation>只有点，没有骨骼</translation>
    </message>
    <message>
      <source>PyTorch</source>
      <translation>PyTorch</translation>
    </message>
    <message>
      <source>RGB JPEG and class number, for PyTorch face training</source>
      <translation>RGB JPEG 和类别编号，用于 PyTorch 人脸训练</translation>
    </message>
    <message>
      <source>Raw pixels</source>
      <translation>原始像素</translation>
    </message>
    <message>
      <source>Raw pixels are in OpenCV's channel order, unless this is switched off</source>
      <translation>原始像素采用 OpenCV 的通道顺序，除非关闭此项</translation>
    </message>
    <message>
      <source>Raw pixels in OpenCV order</source>
      <translation>原始像素按 OpenCV 顺序</translation>
    </message>
    <message>
      <source>Read only the files of this split</source>
      <translation>只读取此划分的文件</translation>
    </message>
    <message>
      <source>Read the record with tf.train.Example.FromString and serialise it again, or let Repair leave it out.</source>
      <translation>用 tf.train.Example.FromString 读取该记录后重新序列化，或在修复时将其排除。</translation>
    </message>
    <message>
      <source>Reading</source>
      <translation>正在读取</translation>
    </message>
    <message>
      <source>Reading RecordIO</source>
      <translation>正在读取 RecordIO</translation>
    </message>
    <message>
      <source>Reading SMPL models</source>
      <translation>正在读取 SMPL 模型</translation>
    </message>
    <message>
      <source>Reading annotations</source>
      <translation>正在读取标注</translation>
    </message>
    <message>
      <source>Reading features</source>
      <translation>正在读取特征</translation>
    </message>
    <message>
      <source>Reading the arrays</source>
      <translation>正在读取数组</translation>
    </message>
    <message>
      <source>Reading the features</source>
      <translation>正在读取特征</translation>
    </message>
    <message>
      <source>Reading the table</source>
      <translation>正在读取表格</translation>
    </message>
    <message>
      <source>Records are shuffled across the whole split, unless this is switched off</source>
      <translation>记录在整个划分内打乱，除非关闭此项</translation>
    </message>
    <message>
      <source>Records hold nothing</source>
      <translation>记录没有内容</translation>
    </message>
    <message>
      <source>Records in a batch</source>
      <translation>每个批次的记录数</translation>
    </message>
    <message>
      <source>Removing the launcher</source>
      <translation>正在移除启动器</translation>
    </message>
    <message>
      <source>Rename a class</source>
      <translation>重命名类别</translation>
    </message>
    <message>
      <source>Rename it, or merge it into NEW if that is a class already</source>
      <translation>重命名；若 NEW 已是一个类别，则并入其中</translation>
    </message>
    <message>
      <source>Rename keys</source>
      <translation>重命名键</translation>
    </message>
    <message>
      <source>Renumber classes</source>
      <translation>重新为类别编号</translation>
    </message>
    <message>
      <source>Repaired copy</source>
      <translation>修复后的副本</translation>
    </message>
    <message>
      <source>Repeated image</source>
      <translation>图像重复</translation>
    </message>
    <message>
      <source>Replace the source image and write the record again, or let Repair leave these records out.</source>
      <translation>请替换源图像后重新写入记录，或用“修复”排除这些记录。</translation>
    </message>
    <message>
      <source>Resize masks with their image (nearest neighbour), and write one instance mask for each box.</source>
      <translation>请让掩码随图像一起缩放（最近邻），并为每个框写入一张实例掩码。</translation>
    </message>
    <message>
      <source>Resize to</source>
      <translation>缩放到</translation>
    </message>
    <message>
      <source>Rotated by EXIF</source>
      <translation>带 EXIF 旋转</translation>
    </message>
    <message>
      <source>Run the health check first, and list and leave out the records with these findings, such as bad-image,bad-box</source>
      <translation>先运行健康检查，再列出并排除带有这些问题的记录，如 bad-image,bad-box</translation>
    </message>
    <message>
      <source>SMPL models</source>
      <translation>SMPL 模型</translation>
    </message>
    <message>
      <source>SURREAL clips</source>
      <translation>SURREAL 视频</translation>
    </message>
    <message>
      <source>SURREAL's video is a mirror image. relabel keeps the pixels and corrects joints and pose; flip flips the frame; none leaves left and right exchanged, to match an existing set</source>
      <translation>SURREAL 的视频是镜像的。relabel 保留像素并修正关键点和姿态；flip 翻转画面；none 保持左右互换，以便与现有数据集一致</translation>
    </message>
    <message>
      <source>Same image in two splits</source>
      <translation>同一图像出现在两个划分中</translation>
    </message>
    <message>
      <source>Saving seek points</source>
      <translation>正在保存定位点</translation>
    </message>
    <message>
      <source>Scale each picture until the diagonal of the box round its joints is this many pixels</source>
      <translation>缩放每张图像，使关键点外接框的对角线达到此像素数</translation>
    </message>
    <message>
      <source>Scale if the proportions agree</source>
      <translation>比例一致时缩放</translation>
    </message>
    <message>
      <source>Scale the annotations</source>
      <translation>缩放标注</translation>
    </message>
    <message>
      <source>Scanning</source>
      <translation>正在扫描</translation>
    </message>
    <message>
      <source>Scores on these images are too good. Remove repeats first, then split by image and not by object.</source>
      <translation>这些图像上的评估分数会虚高。请先去重，再按图像而非按目标划分。</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>随机种子</translation>
    </message>
    <message>
      <source>Semicolon</source>
      <translation>分号</translation>
    </message>
    <message>
      <source>Separator</source>
      <translation>分隔符</translation>
    </message>
    <message>
      <source>Set the layout, file names, ids and label map that this trainer needs, and give the lines for its config</source>
      <translation>设置该训练程序所需的布局、文件名、编号和标签映射，并给出其配置所需的行</translation>
    </message>
    <message>
      <source>Settles what numbers such as 1,234 mean</source>
      <translation>决定 1,234 这类数字的含义</translation>
    </message>
    <message>
      <source>Several labels</source>
      <translation>多标签</translation>
    </message>
    <message>
      <source>Shards</source>
      <translation>分片数</translation>
    </message>
    <message>
      <source>Shards are missing</source>
      <translation>缺少分片</translation>
    </message>
    <message>
      <source>Share all records out again, such as train=0.9,test=0.1</source>
      <translation>重新划分全部记录，如 train=0.9,test=0.1</translation>
    </message>
    <message>
      <source>Shares such as train=0.9,test=0.1, for a source without splits of its own</source>
      <translation>划分比例，如 train=0.9,test=0.1，用于本身没有划分的数据源</translation>
    </message>
    <message>
      <source>Shuffle</source>
      <translation>打乱</translation>
    </message>
    <message>
      <source>Shuffle the records across each whole split</source>
      <translation>在每个划分内整体打乱记录</translation>
    </message>
    <message>
      <source>Skeleton</source>
      <translation>骨架</translation>
    </message>
    <message>
      <source>Slower; without it, a JPEG that is copied untouched is only checked for its start and its end</source>
      <translation>较慢；不勾选时，原样复制的 JPEG 只检查开头和结尾</translation>
    </message>
    <message>
      <source>Sorted by class</source>
      <translation>按类别排序</translation>
    </message>
    <message>
      <source>Space</source>
      <translation>空格</translation>
    </message>
    <message>
      <source>Split</source>
      <translation>划分</translation>
    </message>
    <message>
      <source>Split each class alike</source>
      <translation>按类别分层划分</translation>
    </message>
    <message>
      <source>Stated format is wrong</source>
      <translation>声明的格式有误</translation>
    </message>
    <message>
      <source>Stated size is wrong</source>
      <translation>声明的尺寸有误</translation>
    </message>
    <message>
      <source>Store 3D joints in the order of the 2D ones, and in the camera's frame: x right, y down and z forward.</source>
      <translation>3D 关键点应与 2D 关键点顺序一致，并使用相机坐标系：x 向右，y 向下，z 向前。</translation>
    </message>
    <message>
      <source>Stretch</source>
      <translation>拉伸</translation>
    </message>
    <message>
      <source>Such as utf-8, gbk or cp1252, if the guess is wrong</source>
      <translation>推测有误时可指定，如 utf-8、gbk 或 cp1252</translation>
    </message>
    <message>
      <source>Such boxes often end in a NaN loss. Check the order of the corners, and that x is divided by the width and y by the height.</source>
      <translation>这类框常导致 loss 变为 NaN。请检查角点顺序，以及 x 是否除以宽度、y 是否除以高度。</translation>
    </message>
    <message>
      <source>TFRecord</source>
      <translation>TFRecord</translation>
    </message>
    <message>
      <source>Tab</source>
      <translation>制表符</translation>
    </message>
    <message>
      <source>Take as data</source>
      <translation>视为数据</translation>
    </message>
    <message>
      <source>Take height and width from the stored image itself, after any resizing, and check that they are not swapped.</source>
      <translation>请在缩放之后，从实际存储的图像获取高和宽，并确认两者没有写反。</translation>
    </message>
    <message>
      <source>Take the format from the file's contents, not from its name, or convert the image.</source>
      <translation>请根据文件内容而非文件名确定格式，或转换图像。</translation>
    </message>
    <message>
      <source>Take the joints from</source>
      <translation>关键点来源</translation>
    </message>
    <message>
      <source>Take them as they are</source>
      <translation>按原样采用</translation>
    </message>
    <message>
      <source>Tar files with each record's image, class and other features, for webdataset and Hugging Face datasets.</source>
      <translation>包含每条记录的图像、类别和其他特征的 tar 文件，供 webdataset 和 Hugging Face datasets 读取。</translation>
    </message>
    <message>
      <source>TensorFlow</source>
      <translation>TensorFlow</translation>
    </message>
    <message>
      <source>TensorFlow cannot parse it</source>
      <translation>TensorFlow 无法解析</translation>
    </message>
    <message>
      <source>TensorFlow stops here with a DataLossError. Copy the file again, or let Repair save all the other records.</source>
      <translation>TensorFlow 读到此处会报 DataLossError。请重新复制文件，或用“修复”保留其余记录。</translation>
    </message>
    <message>
      <source>Text encoding</source>
      <translation>文本编码</translation>
    </message>
    <message>
      <source>The file's own name</source>
      <translation>文件自身的名称</translation>
    </message>
    <message>
      <source>The first found</source>
      <translation>最先找到的</translation>
    </message>
    <message>
      <source>The folder that the dataset is written to</source>
      <translation>数据集写入的文件夹</translation>
    </message>
    <message>
      <source>The folder with your own SMPL models (.pkl or .npz), which give the five face points</source>
      <translation>存放你自己的 SMPL 模型（.pkl 或 .npz）的文件夹，用于得到五个面部关键点</translation>
    </message>
    <message>
      <source>The frame is not cropped, and its joints are unlabelled</source>
      <translation>该帧不裁剪，其关键点为未标注</translation>
    </message>
    <message>
      <source>The images, and an annotations.json with boxes, keypoints and masks.</source>
      <translation>图像，以及含框、关键点和掩码的 annotations.json。</translation>
    </message>
    <message>
      <source>The largest</source>
      <translation>最大的人</translation>
    </message>
    <message>
      <source>The library that the module is written for</source>
      <translation>模块所用的框架</translation>
    </message>
    <message>
      <source>The line that names the columns, or 0 for none</source>
      <translation>列名所在的行，0 表示没有</translation>
    </message>
    <message>
      <source>The list's</source>
      <translation>列表所在文件夹</translation>
    </message>
    <message>
      <source>The name within the file</source>
      <translation>文件内的名称</translation>
    </message>
    <message>
      <source>The one on the left</source>
      <translation>左边的人</translation>
    </message>
    <message>
      <source>The one on the right</source>
      <translation>右边的人</translation>
    </message>
    <message>
      <source>The order of the joints; auto takes the most common skeleton with that many</source>
      <translation>关键点的顺序；auto 取点数相同的最常见骨架</translation>
    </message>
    <message>
      <source>The photo as it is stored</source>
      <translation>按存储方向的照片</translation>
    </message>
    <message>
      <source>The same seed gives the same split and order</source>
      <translation>种子相同，划分和顺序就相同</translation>
    </message>
    <message>
      <source>The shorter side gets the size, so the pictures differ in their longer side.</source>
      <translation>短边缩放到该尺寸，因此各图片的长边不同。</translation>
    </message>
    <message>
      <source>The source's own splits are kept, unless this is switched off</source>
      <translation>保留数据源自带的划分，除非关闭此项</translation>
    </message>
    <message>
      <source>The upright photo</source>
      <translation>摆正后的照片</translation>
    </message>
    <message>
      <source>The writer was given nothing, or was never closed. Write it again or delete it.</source>
      <translation>writer 没有收到数据，或从未关闭。请重新写入或删除此文件。</translation>
    </message>
    <message>
      <source>Three 8-bit channels each</source>
      <translation>均为 8 位三通道</translation>
    </message>
    <message>
      <source>Trainers take a pixel's value for its class. Number the classes 0, 1, 2 and so on, and keep 255 to ignore.</source>
      <translation>训练程序把像素值当作类别。请把类别编为 0、1、2 等，并把 255 留作忽略值。</translation>
    </message>
    <message>
      <source>Trial set</source>
      <translation>试用集</translation>
    </message>
    <message>
      <source>Trial set by class</source>
      <translation>按类别抽取试用集</translation>
    </message>
    <message>
      <source>Trust a joint from confidence</source>
      <translation>关键点置信度阈值</translation>
    </message>
    <message>
      <source>Trying some items</source>
      <translation>正在试转部分数据</translation>
    </message>
    <message>
      <source>Unannotated images</source>
      <translation>无标注的图像</translation>
    </message>
    <message>
      <source>Unusual colour mode</source>
      <translation>少见的颜色模式</translation>
    </message>
    <message>
      <source>Use joints</source>
      <translation>使用关键点</translation>
    </message>
    <message>
      <source>Use the source's splits</source>
      <translation>使用数据源的划分</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Verifying checksums</source>
      <translation>正在验证校验和</translation>
    </message>
    <message>
      <source>Video clips</source>
      <translation>视频片段</translation>
    </message>
    <message>
      <source>Viewers and labelling tools turn this image and TensorFlow does not. Turn the pixels before writing them.</source>
      <translation>看图软件和标注工具会旋转此图像，TensorFlow 则不会。请先转正像素再写入。</translation>
    </message>
    <message>
      <source>Visible joint outside the image</source>
      <translation>可见关键点在图像之外</translation>
    </message>
    <message>
      <source>Waiting for workers</source>
      <translation>正在等待工作进程</translation>
    </message>
    <message>
      <source>WebDataset</source>
      <translation>WebDataset</translation>
    </message>
    <message>
      <source>What a column or an array is, as NAME=ROLE or #3=ROLE</source>
      <translation>列或数组的用途，写作 NAME=ROLE 或 #3=ROLE</translation>
    </message>
    <message>
      <source>What a mask's stem ends in, such as _labelIds, if there are several kinds</source>
      <translation>掩码有多种时，其文件名（不含扩展名）的结尾，如 _labelIds</translation>
    </message>
    <message>
      <source>What becomes of a frame that has no joint in the picture</source>
      <translation>画面中没有关键点的帧如何处理</translation>
    </message>
    <message>
      <source>What is data, though it looks like a row of units, a row of totals, or apostrophes that guard text from spreadsheets</source>
      <translation>哪些内容是数据，尽管它看起来像单位行、合计行，或防止电子表格误读文本的撇号</translation>
    </message>
    <message>
      <source>What stands between cells</source>
      <translation>单元格之间的分隔字符</translation>
    </message>
    <message>
      <source>What to write; TFRecord unless given</source>
      <translation>要写入的格式；未指定时为 TFRecord</translation>
    </message>
    <message>
      <source>When annotations state another size than their image has: scale stretches them to it; keep takes their pixels as they are; skip leaves the image out; auto scales if the proportions agree</source>
      <translation>标注声明的尺寸与图像不符时：scale 将标注拉伸到图像尺寸；keep 原样使用像素坐标；skip 跳过该图像；auto 在宽高比一致时缩放</translation>
    </message>
    <message>
      <source>Where the images are, if not near the annotations</source>
      <translation>图像不在标注附近时，指定其位置</translation>
    </message>
    <message>
      <source>Where the masks are, if no name tells</source>
      <translation>无法从名称判断时，指定掩码的位置</translation>
    </message>
    <message>
      <source>Where the paths in a list start, if not in its own folder</source>
      <translation>列表中的路径不以其所在文件夹为起点时，指定起点</translation>
    </message>
    <message>
      <source>Which files are read, where a clip has those of several tools</source>
      <translation>当片段有多个工具的文件时，读取哪一种</translation>
    </message>
    <message>
      <source>Which keys a record has</source>
      <translation>记录包含哪些键</translation>
    </message>
    <message>
      <source>Which names the image: the file name within an annotation file, or that file's own stem; auto takes the one that exists, and leaves the file out if they are two images</source>
      <translation>以哪个名称确定图像：标注文件内的文件名，或标注文件自身的名称；auto 取存在的那个，若二者是两张图像则略去该文件</translation>
    </message>
    <message>
      <source>Whichever exists</source>
      <translation>取存在的那个</translation>
    </message>
    <message>
      <source>Who is followed through a clip that shows several people</source>
      <translation>片段中有多人时跟踪哪一位</translation>
    </message>
    <message>
      <source>Width and height for every picture, such as 224x224; boxes and joints follow</source>
      <translation>每张图像的宽和高，如 224x224；框和关键点随之缩放</translation>
    </message>
    <message>
      <source>Width and height, such as 224x224</source>
      <translation>宽和高，如 224x224</translation>
    </message>
    <message>
      <source>Workers</source>
      <translation>进程数</translation>
    </message>
    <message>
      <source>Worth it for raw pixels and numbers; JPEG and PNG hardly shrink</source>
      <translation>适合原始像素和数值；JPEG 和 PNG 几乎不会变小</translation>
    </message>
    <message>
      <source>Write each clip to a file of its own with its frames in order, in place of shuffled shards</source>
      <translation>每个视频按帧顺序写入单独的文件，代替打乱的分片</translation>
    </message>
    <message>
      <source>Write instance masks</source>
      <translation>写入实例掩码</translation>
    </message>
    <message>
      <source>Write it as it is</source>
      <translation>原样写入</translation>
    </message>
    <message>
      <source>Write one file of this name for each split, in place of shards</source>
      <translation>每个划分写入一个以此命名的文件，代替分片</translation>
    </message>
    <message>
      <source>Write one value for each object into every list, and leave a skipped object out of all of them.</source>
      <translation>每个目标在每个列表中各写一个值；跳过的目标要从所有列表中去掉。</translation>
    </message>
    <message>
      <source>Write only this many records of each class</source>
      <translation>每个类别只写入这么多条记录</translation>
    </message>
    <message>
      <source>Write only this many records, drawn from across the source</source>
      <translation>只写入这么多条记录，从整个来源中抽取</translation>
    </message>
    <message>
      <source>Write the same keys and types into every record, or parse with a default_value or a VarLenFeature.</source>
      <translation>请让每条记录的键和类型一致，或解析时使用 default_value 或 VarLenFeature。</translation>
    </message>
    <message>
      <source>Write them</source>
      <translation>写入</translation>
    </message>
    <message>
      <source>Write them without objects</source>
      <translation>写入，不含目标</translation>
    </message>
    <message>
      <source>Writing</source>
      <translation>正在写入</translation>
    </message>
    <message>
      <source>Writing index files</source>
      <translation>正在写入索引文件</translation>
    </message>
    <message>
      <source>Writing the report</source>
      <translation>正在写入报告</translation>
    </message>
    <message>
      <source>Wrong sizes</source>
      <translation>尺寸不符</translation>
    </message>
    <message>
      <source>YOLO</source>
      <translation>YOLO</translation>
    </message>
    <message>
      <source>YOLO-pose</source>
      <translation>YOLO-pose</translation>
    </message>
    <message>
      <source>a JSON file of shapes for each image</source>
      <translation>每张图像一个含形状的 JSON 文件</translation>
    </message>
    <message>
      <source>a JSON object a line, as in metadata.jsonl, with pictures in base64, by path or none</source>
      <translation>每行一个 JSON 对象（如 metadata.jsonl），图片可为 base64、以路径给出或没有</translation>
    </message>
    <message>
      <source>a project with labeled-data and its CollectedData tables, of one animal or several</source>
      <translation>含 labeled-data 及其 CollectedData 表格的项目，单只或多只动物均可</translation>
    </message>
    <message>
      <source>a text file of boxes, outlines or poses for each image, with data.yaml or obj.names</source>
      <translation>每张图像一个文本文件，内含框、轮廓或姿态，附 data.yaml 或 obj.names</translation>
    </message>
    <message>
      <source>an MXNet .rec file of images, or a folder that holds such files</source>
      <translation>MXNet 的 .rec 图像文件，或存放这类文件的文件夹</translation>
    </message>
    <message>
      <source>an XML file in the form CVAT for images</source>
      <translation>“CVAT for images”格式的 XML 文件</translation>
    </message>
    <message>
      <source>an XML file of boxes for each image, as in VOCdevkit or from labelImg</source>
      <translation>每张图像一个 XML 框标注文件，如 VOCdevkit 或 labelImg 的输出</translation>
    </message>
    <message>
      <source>anns/&lt;n&gt;/&lt;id&gt;_&lt;x&gt;/ and rec/&lt;n&gt;/&lt;id&gt;_ori/ with img.jpg and label.npy, or folders whose files share names</source>
      <translation>含 img.jpg 和 label.npy 的 anns/&lt;n&gt;/&lt;id&gt;_&lt;x&gt;/ 与 rec/&lt;n&gt;/&lt;id&gt;_ori/，或文件同名的多个文件夹</translation>
    </message>
    <message>
      <source>apart makes each an object; inside gives it to the smallest shape round it; together makes one object of an image's points</source>
      <translation>apart 使每个点成为一个目标；inside 将其归入包围它的最小形状；together 将一张图像的点合为一个目标</translation>
    </message>
    <message>
      <source>beside puts each next to its shard; folder puts them in the folder indexes, where no pattern for shards matches them</source>
      <translation>beside 把索引放在各自的分片旁；folder 把它们放进 indexes 文件夹，匹配分片的通配符就不会匹配到它们</translation>
    </message>
    <message>
      <source>clips with their _info.mat beside them, or train.txt, val.txt and test.txt lists of such pairs</source>
      <translation>旁边带有 _info.mat 的视频，或列出这类文件对的 train.txt、val.txt 和 test.txt</translation>
    </message>
    <message>
      <source>ids keeps grey levels as class ids; binary writes dark as 0 and light as 1; dense numbers the ids that occur from 0; auto takes binary for masks that are black and white</source>
      <translation>ids 将灰度值保留为类别编号；binary 将深色写为 0、浅色写为 1；dense 将出现的编号从 0 起重新编号；auto 对黑白掩码采用 binary</translation>
    </message>
    <message>
      <source>image paths with labels, one row a box, or a plain table</source>
      <translation>带标签的图像路径、每行一个框，或普通表格</translation>
    </message>
    <message>
      <source>images as class/image or split/class/image, or images alone</source>
      <translation>按“类别/图像”或“划分/类别/图像”存放的图像，或只有图像</translation>
    </message>
    <message>
      <source>images with their captions in a list, in JSON or in a text file each</source>
      <translation>图像及其描述（列表、JSON 或每张图像一个文本文件）</translation>
    </message>
    <message>
      <source>images, and masks with the same stems in a folder such as masks or with a suffix such as _mask</source>
      <translation>图像及同名掩码，掩码位于 masks 之类的文件夹中，或带 _mask 之类的后缀</translation>
    </message>
    <message>
      <source>joints</source>
      <translation>个关键点</translation>
    </message>
    <message>
      <source>joints.mat with images such as im0001.jpg, of the original or the extended set</source>
      <translation>joints.mat 及 im0001.jpg 之类的图像，原始集或扩展集均可</translation>
    </message>
    <message>
      <source>labelme</source>
      <translation>labelme</translation>
    </message>
    <message>
      <source>pixels</source>
      <translation>像素</translation>
    </message>
    <message>
      <source>records</source>
      <translation>条记录</translation>
    </message>
    <message>
      <source>records a class</source>
      <translation>条记录/类别</translation>
    </message>
    <message>
      <source>skip leaves them out, and keep writes them with no text</source>
      <translation>skip 将其略去，keep 写入但不带文本</translation>
    </message>
    <message>
      <source>train=0.9,test=0.1</source>
      <translation>train=0.9,test=0.1</translation>
    </message>
    <message>
      <source>videos as class/clip or split/class/clip, or a list with a video and its class on each line</source>
      <translation>按“类别/视频”或“划分/类别/视频”存放的视频，或每行一个视频及其类别的列表</translation>
    </message>
    <message>
      <source>x / 255</source>
      <translation>x / 255</translation>
    </message>
  </context>
  <context>
    <name>EditMenu</name>
    <message>
      <source>Apply suggested fixes</source>
      <translation>应用建议的修正</translation>
    </message>
    <message>
      <source>Ask again about right poses</source>
      <translation>重新询问已确认的姿态</translation>
    </message>
    <message>
      <source>Discard all changes</source>
      <translation>放弃全部修改</translation>
    </message>
    <message>
      <source>Drop</source>
      <translation>丢弃</translation>
    </message>
    <message>
      <source>Exchange left and right</source>
      <translation>左右互换</translation>
    </message>
    <message>
      <source>Exchange the left and right joints of every pose</source>
      <translation>互换每个姿态的左右关键点</translation>
    </message>
    <message>
      <source>Go through the poses that look wrong, the most unusual first</source>
      <translation>逐个查看可疑的姿态，最异常的排在最前</translation>
    </message>
    <message>
      <source>In all records:</source>
      <translation>对全部记录：</translation>
    </message>
    <message>
      <source>Leave these records out of the new dataset</source>
      <translation>新数据集中不包含这些记录</translation>
    </message>
    <message>
      <source>List the poses that you have marked as right among the findings again</source>
      <translation>把已确认无误的姿态重新列入发现的问题</translation>
    </message>
    <message>
      <source>Make the suggested fix for each odd pose of these records</source>
      <translation>对这些记录中的每个异常姿态应用建议的修正</translation>
    </message>
    <message>
      <source>Mark poses as right</source>
      <translation>确认姿态无误</translation>
    </message>
    <message>
      <source>Mark the odd poses of these records as right</source>
      <translation>把这些记录中的异常姿态确认为无误</translation>
    </message>
    <message>
      <source>Review odd poses</source>
      <translation>复查异常姿态</translation>
    </message>
    <message>
      <source>Set class…</source>
      <translation>设置类别…</translation>
    </message>
    <message>
      <source>Set their class</source>
      <translation>设置它们的类别</translation>
    </message>
    <message>
      <source>Take all edits back. Undo restores them</source>
      <translation>撤回全部编辑。可用撤销恢复</translation>
    </message>
    <message>
      <source>These records have no class.</source>
      <translation>这些记录没有类别。</translation>
    </message>
    <message>
      <source>These records have no odd pose.</source>
      <translation>这些记录没有异常姿态。</translation>
    </message>
  </context>
  <context>
    <name>EditNotices</name>
    <message>
      <source>1 pose looks wrong.</source>
      <translation>有 1 个姿态看起来有误。</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>No odd pose is left among the records on show.</source>
      <translation>当前显示的记录中已没有异常姿态。</translation>
    </message>
    <message>
      <source>Open it</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open that set</source>
      <translation>打开那组文件</translation>
    </message>
    <message>
      <source>Put them aside</source>
      <translation>搁置它们</translation>
    </message>
    <message>
      <source>Review them</source>
      <translation>开始复查</translation>
    </message>
    <message>
      <source>Saved to {0}. Records written: {1:,}, changed: {2:,}, dropped: {3:,}.</source>
      <translation>已保存到 {0}。写入 {1:,} 条记录，修改 {2:,} 条，丢弃 {3:,} 条。</translation>
    </message>
    <message>
      <source>Show all</source>
      <translation>显示全部</translation>
    </message>
    <message>
      <source>Some were damaged or could not be edited: see {0}.</source>
      <translation>部分记录已损坏或无法编辑，详见 {0}。</translation>
    </message>
    <message>
      <source>The earlier edits are kept in {0}</source>
      <translation>之前的编辑保留在 {0}</translation>
    </message>
    <message>
      <source>These records have pending edits from when they were open as another set of files.</source>
      <translation>这些记录曾作为另一组文件打开，那里还有未保存的编辑。</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Use the rules and other files' edits</source>
      <translation>使用规则和其他文件的编辑</translation>
    </message>
    <message>
      <source>Use them anyway</source>
      <translation>仍然使用</translation>
    </message>
    <message>
      <source>Your latest edits are not stored. Until they are, Save as new dataset can keep them. {0}</source>
      <translation>最新的编辑尚未存储。在此之前，可用“另存为新数据集”保留它们。{0}</translation>
    </message>
    <message>
      <source>{0:,} poses look wrong.</source>
      <translation>有 {0:,} 个姿态看起来有误。</translation>
    </message>
    <message>
      <source>{0} has changed since you edited this dataset, so your pending edits are not in use.</source>
      <translation>编辑此数据集之后 {0} 已发生变化，因此未保存的编辑没有启用。</translation>
    </message>
    <message>
      <source>“{0}” is no longer read as it was when you edited it, so your pending edits are not in use.</source>
      <translation>“{0}”的解读方式与编辑时不同，因此未保存的编辑没有启用。</translation>
    </message>
  </context>
  <context>
    <name>Editing</name>
    <message>
      <source>A file has changed since it was opened. Reload before you edit.</source>
      <translation>有文件在打开后发生了变化。请先重新加载再编辑。</translation>
    </message>
    <message>
      <source>Edits can be made once the files are indexed.</source>
      <translation>文件建立索引后才能编辑。</translation>
    </message>
    <message>
      <source>Open each dataset on its own to edit it: {0}.</source>
      <translation>请单独打开各个数据集再编辑：{0}。</translation>
    </message>
    <message>
      <source>This edit cannot be made: {0}</source>
      <translation>无法进行此编辑：{0}</translation>
    </message>
    <message>
      <source>Undone: {0}</source>
      <translation>已撤销：{0}</translation>
    </message>
  </context>
  <context>
    <name>Edits</name>
    <message>
      <source>Box changed</source>
      <translation>已修改边界框</translation>
    </message>
    <message>
      <source>Class</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Class set to “{0}”</source>
      <translation>类别已设为“{0}”</translation>
    </message>
    <message>
      <source>Class “{0}” becomes “{1}”</source>
      <translation>类别“{0}”改为“{1}”</translation>
    </message>
    <message>
      <source>Class “{0}” dropped</source>
      <translation>已丢弃类别“{0}”</translation>
    </message>
    <message>
      <source>Drop a class</source>
      <translation>去掉类别</translation>
    </message>
    <message>
      <source>Drop a feature</source>
      <translation>丢弃特征</translation>
    </message>
    <message>
      <source>Every object of the chosen records gets this class.</source>
      <translation>所选记录中的每个目标都将设为此类别。</translation>
    </message>
    <message>
      <source>Exchange them</source>
      <translation>互换</translation>
    </message>
    <message>
      <source>Feature</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>Feature “{0}” becomes “{1}”</source>
      <translation>特征“{0}”改为“{1}”</translation>
    </message>
    <message>
      <source>Feature “{0}” dropped</source>
      <translation>已丢弃特征“{0}”</translation>
    </message>
    <message>
      <source>It is taken out of every record.</source>
      <translation>它将从每条记录中移除。</translation>
    </message>
    <message>
      <source>It keeps its values and its meaning.</source>
      <translation>它的值和含义保持不变。</translation>
    </message>
    <message>
      <source>It replaces what “{0}” holds.</source>
      <translation>它将替换“{0}”中原有的内容。</translation>
    </message>
    <message>
      <source>Its objects are deleted, and a record that is of this class alone is dropped.</source>
      <translation>该类别的目标将被删除，只属于该类别的记录将被丢弃。</translation>
    </message>
    <message>
      <source>Joint moved</source>
      <translation>已移动关键点</translation>
    </message>
    <message>
      <source>Joint's visibility set</source>
      <translation>已设置关键点可见性</translation>
    </message>
    <message>
      <source>Joints exchanged</source>
      <translation>已互换关键点</translation>
    </message>
    <message>
      <source>Left and right exchanged in all records</source>
      <translation>已互换全部记录的左右</translation>
    </message>
    <message>
      <source>Move it there</source>
      <translation>移到那里</translation>
    </message>
    <message>
      <source>New name</source>
      <translation>新名称</translation>
    </message>
    <message>
      <source>Object deleted</source>
      <translation>已删除目标</translation>
    </message>
    <message>
      <source>Pick a class, or type a new one.</source>
      <translation>选择一个类别，或输入新类别。</translation>
    </message>
    <message>
      <source>Put in order</source>
      <translation>调整顺序</translation>
    </message>
    <message>
      <source>Record dropped</source>
      <translation>已丢弃记录</translation>
    </message>
    <message>
      <source>Rename a feature</source>
      <translation>重命名特征</translation>
    </message>
    <message>
      <source>Rename or merge a class</source>
      <translation>重命名或合并类别</translation>
    </message>
    <message>
      <source>Set the class</source>
      <translation>设置类别</translation>
    </message>
    <message>
      <source>The selected objects ({0:,}) get this class.</source>
      <translation>所选目标（{0:,} 个）将设为此类别。</translation>
    </message>
    <message>
      <source>Type a new name, or pick a class to merge it into. No other class gets a new number.</source>
      <translation>输入新名称，或选择要并入的类别。其他类别的编号不变。</translation>
    </message>
    <message>
      <source>all sides exchanged?</source>
      <translation>左右全部颠倒？</translation>
    </message>
    <message>
      <source>joints out of order?</source>
      <translation>关键点顺序错位？</translation>
    </message>
    <message>
      <source>stray {0}?</source>
      <translation>{0} 位置偏离？</translation>
    </message>
    <message>
      <source>x and y exchanged</source>
      <translation>已互换 x 和 y</translation>
    </message>
    <message>
      <source>x and y exchanged?</source>
      <translation>x 和 y 颠倒？</translation>
    </message>
    <message>
      <source>{0} pair exchanged?</source>
      <translation>左右 {0} 颠倒？</translation>
    </message>
  </context>
  <context>
    <name>ExportTab</name>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancelled. Nothing was written.</source>
      <translation>已取消，未写入任何内容。</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>File</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Left out</source>
      <translation>已排除</translation>
    </message>
    <message>
      <source>Left out: {0:,}. The whole list is in {1}.</source>
      <translation>已排除 {0:,} 项。完整列表见 {1}。</translation>
    </message>
    <message>
      <source>Open the result</source>
      <translation>打开结果</translation>
    </message>
    <message>
      <source>Reason</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>Record</source>
      <translation>记录</translation>
    </message>
    <message>
      <source>Records written: {0:,}, to {1}</source>
      <translation>已将 {0:,} 条记录写入 {1}</translation>
    </message>
    <message>
      <source>Repair</source>
      <translation>修复</translation>
    </message>
    <message>
      <source>Stop, and leave nothing behind</source>
      <translation>停止，且不留下任何文件</translation>
    </message>
    <message>
      <source>What is not in the output, and why</source>
      <translation>哪些内容未写入，以及原因</translation>
    </message>
    <message>
      <source>Write the chosen records to the folder</source>
      <translation>将所选记录写入文件夹</translation>
    </message>
    <message>
      <source>Written all the same: {0}</source>
      <translation>仍已写入：{0}</translation>
    </message>
  </context>
  <context>
    <name>Facet</name>
    <message>
      <source>Classes</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Findings</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Objects</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Splits</source>
      <translation>划分</translation>
    </message>
    <message>
      <source>Tags</source>
      <translation>标记</translation>
    </message>
    <message>
      <source>class: {0}</source>
      <translation>类别：{0}</translation>
    </message>
    <message>
      <source>file: {0}</source>
      <translation>文件：{0}</translation>
    </message>
    <message>
      <source>no split</source>
      <translation>未划分</translation>
    </message>
    <message>
      <source>no tag</source>
      <translation>无标记</translation>
    </message>
    <message>
      <source>object: {0}</source>
      <translation>目标：{0}</translation>
    </message>
    <message>
      <source>split: {0}</source>
      <translation>划分：{0}</translation>
    </message>
    <message>
      <source>tag: {0}</source>
      <translation>标记：{0}</translation>
    </message>
  </context>
  <context>
    <name>FacetList</name>
    <message>
      <source>Checking…</source>
      <translation>正在检查…</translation>
    </message>
    <message>
      <source>Click a value to filter by it, and again to stop</source>
      <translation>单击一个值以按它筛选，再次单击则取消</translation>
    </message>
    <message>
      <source>Facets</source>
      <translation>分类筛选</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Press 1 to 9 to tag</source>
      <translation>按 1 至 9 加标记</translation>
    </message>
    <message>
      <source>Run the check</source>
      <translation>运行检查</translation>
    </message>
    <message>
      <source>See Health</source>
      <translation>见“健康检查”</translation>
    </message>
    <message>
      <source>Show all {0:,}</source>
      <translation>显示全部 {0:,} 项</translation>
    </message>
    <message>
      <source>Show fewer</source>
      <translation>收起</translation>
    </message>
    <message>
      <source>Show {0:,}</source>
      <translation>显示 {0:,} 项</translation>
    </message>
    <message>
      <source>and {0:,} smaller ones</source>
      <translation>另有 {0:,} 个较小的类别</translation>
    </message>
  </context>
  <context>
    <name>FeatureList</name>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Copy all of the feature's value</source>
      <translation>复制该特征的完整值</translation>
    </message>
    <message>
      <source>Copy key</source>
      <translation>复制键名</translation>
    </message>
    <message>
      <source>Copy the feature's key</source>
      <translation>复制该特征的键名</translation>
    </message>
    <message>
      <source>Features</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>Features: {0:,}</source>
      <translation>特征：{0:,} 个</translation>
    </message>
    <message>
      <source>Find a feature</source>
      <translation>查找特征</translation>
    </message>
    <message>
      <source>List only the keys that hold this text</source>
      <translation>只列出包含此文本的键</translation>
    </message>
    <message>
      <source>Save the feature's bytes</source>
      <translation>保存特征的字节</translation>
    </message>
    <message>
      <source>Save the feature's bytes to a file</source>
      <translation>将特征的字节保存到文件</translation>
    </message>
    <message>
      <source>Save…</source>
      <translation>保存…</translation>
    </message>
    <message>
      <source>The features of this record</source>
      <translation>此记录的特征</translation>
    </message>
  </context>
  <context>
    <name>FetchFirst</name>
    <message>
      <source>Only the first ones have been fetched. You can browse meanwhile, and stop at any time.</source>
      <translation>目前只下载了开头的记录。下载期间可以继续浏览，也可以随时停止。</translation>
    </message>
    <message>
      <source>The cache holds {0}, so indexing, the scan, the check and an export each fetch them again.</source>
      <translation>缓存只能容纳 {0}，因此建立索引、扫描、检查和导出都会重新下载一遍。</translation>
    </message>
    <message>
      <source>This needs every record</source>
      <translation>此功能需要全部记录</translation>
    </message>
    <message>
      <source>Your cloud may charge for the traffic</source>
      <translation>云服务可能会对流量收费</translation>
    </message>
  </context>
  <context>
    <name>Field</name>
    <message>
      <source>Choose a file</source>
      <translation>选择文件</translation>
    </message>
    <message>
      <source>Choose a folder</source>
      <translation>选择文件夹</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>选择…</translation>
    </message>
  </context>
  <context>
    <name>Figures</name>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>frames left out</source>
      <translation>帧被排除</translation>
    </message>
    <message>
      <source>left out</source>
      <translation>已排除</translation>
    </message>
    <message>
      <source>left, at {0:,.0f} a second</source>
      <translation>剩余，每秒 {0:,.0f} 条</translation>
    </message>
    <message>
      <source>written</source>
      <translation>已写入</translation>
    </message>
  </context>
  <context>
    <name>FileNotices</name>
    <message>
      <source>Record {0:,} ({1}): {2}</source>
      <translation>记录 {0:,}（{1}）：{2}</translation>
    </message>
    <message>
      <source>Reload</source>
      <translation>重新加载</translation>
    </message>
    <message>
      <source>Show the damage</source>
      <translation>查看损坏处</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>{0} (and {1:,} more)</source>
      <translation>{0}（另有 {1:,} 项）</translation>
    </message>
    <message>
      <source>{0} was changed or removed after it was opened.</source>
      <translation>{0} 在打开后被修改或删除。</translation>
    </message>
  </context>
  <context>
    <name>FilterBox</name>
    <message>
      <source>A class, a tag, a feature's name, a value, a comparison such as width &gt; 500, or SQL</source>
      <translation>类别、标记、特征名、值、比较（如 width &gt; 500）或 SQL</translation>
    </message>
    <message>
      <source>Add a filter</source>
      <translation>添加筛选条件</translation>
    </message>
    <message>
      <source>Copy as SQL</source>
      <translation>复制为 SQL</translation>
    </message>
    <message>
      <source>Copy or clear the filter</source>
      <translation>复制或清除筛选条件</translation>
    </message>
    <message>
      <source>Copy the whole filter, for --where</source>
      <translation>复制完整的筛选条件，供 --where 使用</translation>
    </message>
    <message>
      <source>Filter</source>
      <translation>筛选</translation>
    </message>
    <message>
      <source>Filter by name, value or SQL</source>
      <translation>按名称、值或 SQL 筛选</translation>
    </message>
    <message>
      <source>Filter menu</source>
      <translation>筛选菜单</translation>
    </message>
    <message>
      <source>List the columns	Ctrl+Space</source>
      <translation>列出各列	Ctrl+Space</translation>
    </message>
    <message>
      <source>Show all</source>
      <translation>显示全部</translation>
    </message>
    <message>
      <source>Take the filter away</source>
      <translation>清除筛选</translation>
    </message>
    <message>
      <source>The names that a condition can use</source>
      <translation>条件中可用的名称</translation>
    </message>
  </context>
  <context>
    <name>Filtering</name>
    <message>
      <source>contains “{0}”</source>
      <translation>包含“{0}”</translation>
    </message>
  </context>
  <context>
    <name>FindingCards</name>
    <message>
      <source>It is right</source>
      <translation>没有错</translation>
    </message>
    <message>
      <source>Make the suggested fix, and go on</source>
      <translation>应用建议的修正，然后继续</translation>
    </message>
    <message>
      <source>Mark the pose as right, and go on</source>
      <translation>确认姿态无误，然后继续</translation>
    </message>
    <message>
      <source>More odd poses in this record: {0:,}</source>
      <translation>此记录中还有 {0:,} 个异常姿态</translation>
    </message>
    <message>
      <source>Open record {0:,}</source>
      <translation>打开记录 {0:,}</translation>
    </message>
    <message>
      <source>The dots show the fix. You can also drag the joints.</source>
      <translation>虚线表示修正后的位置。也可以直接拖动关键点。</translation>
    </message>
    <message>
      <source>This image comes again in record {0}.</source>
      <translation>此图像在记录 {0} 中再次出现。</translation>
    </message>
    <message>
      <source>and {0:,} more</source>
      <translation>另有 {0:,} 项</translation>
    </message>
  </context>
  <context>
    <name>FindingsModel</name>
    <message>
      <source>Cause</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>File</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Record</source>
      <translation>记录</translation>
    </message>
  </context>
  <context>
    <name>FrameBar</name>
    <message>
      <source>Frame</source>
      <translation>帧</translation>
    </message>
    <message>
      <source>Next frame</source>
      <translation>下一帧</translation>
    </message>
    <message>
      <source>Play</source>
      <translation>播放</translation>
    </message>
    <message>
      <source>Play or pause the frames</source>
      <translation>播放或暂停</translation>
    </message>
    <message>
      <source>Previous frame</source>
      <translation>上一帧</translation>
    </message>
    <message>
      <source>The frame on show</source>
      <translation>当前显示的帧</translation>
    </message>
    <message>
      <source>frame {0} of 0–{1}</source>
      <translation>第 {0} 帧（0–{1}）</translation>
    </message>
  </context>
  <context>
    <name>Grid</name>
    <message>
      <source>Tiles</source>
      <translation>缩略图</translation>
    </message>
  </context>
  <context>
    <name>Header</name>
    <message>
      <source>All</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>Faults in the files</source>
      <translation>文件中的问题</translation>
    </message>
    <message>
      <source>See them under Health</source>
      <translation>在“健康检查”中查看</translation>
    </message>
    <message>
      <source>Shards missing</source>
      <translation>缺少分片</translation>
    </message>
    <message>
      <source>Show one split, or all</source>
      <translation>显示某个划分或全部</translation>
    </message>
    <message>
      <source>Split</source>
      <translation>划分</translation>
    </message>
    <message>
      <source>{0:,} damaged</source>
      <translation>{0:,} 条已损坏</translation>
    </message>
  </context>
  <context>
    <name>Health</name>
    <message>
      <source>Checking…</source>
      <translation>正在检查…</translation>
    </message>
    <message>
      <source>Errors: {0:,}. Warnings: {1:,}. Readable records: {2:,}.</source>
      <translation>错误：{0:,}。警告：{1:,}。可读记录：{2:,}。</translation>
    </message>
    <message>
      <source>The check is not finished. Errors so far: {0:,}. Warnings: {1:,}.</source>
      <translation>检查尚未完成。目前错误：{0:,}。警告：{1:,}。</translation>
    </message>
    <message>
      <source>The health check found no fault. Readable records: {2:,}.</source>
      <translation>健康检查未发现问题。可读记录：{2:,}。</translation>
    </message>
  </context>
  <context>
    <name>HealthScreen</name>
    <message>
      <source>Findings</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Health</source>
      <translation>健康检查</translation>
    </message>
    <message>
      <source>What the check has found, or why a parser fails</source>
      <translation>检查发现的问题，或解析器失败的原因</translation>
    </message>
  </context>
  <context>
    <name>HealthTab</name>
    <message>
      <source>Browse these records</source>
      <translation>浏览这些记录</translation>
    </message>
    <message>
      <source>Checked: every checksum, the set of shards, keys and types, and numbers that are not finite.
Where the records have them: images, sizes, boxes, joints, masks, labels, repeats and order.</source>
      <translation>检查项：每个校验和、分片是否齐全、键和类型，以及非有限数值。
记录中若有，还会检查：图像、尺寸、框、关键点、掩码、标签、重复和顺序。</translation>
    </message>
    <message>
      <source>Choose one to list its findings</source>
      <translation>选择一类以列出其中的问题</translation>
    </message>
    <message>
      <source>Click a finding to open its record</source>
      <translation>点击问题以打开对应记录</translation>
    </message>
    <message>
      <source>Count</source>
      <translation>数量</translation>
    </message>
    <message>
      <source>Filter the browser to them</source>
      <translation>在浏览页中只显示这些记录</translation>
    </message>
    <message>
      <source>Finding</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Findings</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Findings appear here as they are made.</source>
      <translation>发现的问题会随时显示在这里。</translation>
    </message>
    <message>
      <source>HTML (*.html)</source>
      <translation>HTML 文件 (*.html)</translation>
    </message>
    <message>
      <source>Kinds of finding</source>
      <translation>问题类型</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Save report…</source>
      <translation>保存报告…</translation>
    </message>
    <message>
      <source>Save the findings as one HTML page</source>
      <translation>将问题保存为单个 HTML 页面</translation>
    </message>
    <message>
      <source>Save the report</source>
      <translation>保存报告</translation>
    </message>
    <message>
      <source>The report is saved as {0}</source>
      <translation>报告已保存为 {0}</translation>
    </message>
    <message>
      <source>error</source>
      <translation>错误</translation>
    </message>
    <message>
      <source>warning</source>
      <translation>警告</translation>
    </message>
  </context>
  <context>
    <name>HexView</name>
    <message>
      <source>Bytes</source>
      <translation>字节数</translation>
    </message>
    <message>
      <source>Bytes to show</source>
      <translation>要显示的字节</translation>
    </message>
    <message>
      <source>Offset, bytes in hexadecimal, and the same as ASCII</source>
      <translation>偏移量、十六进制字节及对应的 ASCII</translation>
    </message>
    <message>
      <source>The whole record, or one feature</source>
      <translation>整条记录，或某个特征</translation>
    </message>
    <message>
      <source>Whole record</source>
      <translation>整条记录</translation>
    </message>
  </context>
  <context>
    <name>Inspector</name>
    <message>
      <source>Back</source>
      <translation>返回</translation>
    </message>
    <message>
      <source>Back to the tiles</source>
      <translation>返回缩略图</translation>
    </message>
    <message>
      <source>The next one</source>
      <translation>下一个</translation>
    </message>
    <message>
      <source>The one before</source>
      <translation>上一个</translation>
    </message>
    <message>
      <source>There is no picture to show.

{0}</source>
      <translation>没有可显示的图片。

{0}</translation>
    </message>
    <message>
      <source>{0:,} of {1:,}</source>
      <translation>{0:,} / {1:,}</translation>
    </message>
  </context>
  <context>
    <name>KeyList</name>
    <message>
      <source>Keys</source>
      <translation>快捷键</translation>
    </message>
    <message>
      <source>Open the record</source>
      <translation>打开记录</translation>
    </message>
    <message>
      <source>Select the record, besides the others</source>
      <translation>将此记录加入选择</translation>
    </message>
    <message>
      <source>The keys that work at present</source>
      <translation>当前可用的快捷键</translation>
    </message>
    <message>
      <source>Wheel, drag</source>
      <translation>滚轮、拖动</translation>
    </message>
    <message>
      <source>Zoom and pan</source>
      <translation>缩放和平移</translation>
    </message>
  </context>
  <context>
    <name>Legend</name>
    <message>
      <source>Legend</source>
      <translation>图例</translation>
    </message>
    <message>
      <source>and {0} more</source>
      <translation>另有 {0} 个</translation>
    </message>
  </context>
  <context>
    <name>MainWindow</name>
    <message>
      <source>A build is running. Stop it and quit? Finished shards are kept, and it can be resumed.</source>
      <translation>正在构建。要停止并退出吗？已完成的分片会保留，之后可以继续构建。</translation>
    </message>
    <message>
      <source>A build is running. Wait for it, or cancel it, to start another.</source>
      <translation>正在构建。请等待完成或取消后，再开始新的构建。</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Convert it…</source>
      <translation>转换…</translation>
    </message>
    <message>
      <source>Making the sample clips…</source>
      <translation>正在生成示例视频…</translation>
    </message>
    <message>
      <source>New dataset</source>
      <translation>新建数据集</translation>
    </message>
    <message>
      <source>Opening {0}…</source>
      <translation>正在打开 {0}…</translation>
    </message>
    <message>
      <source>Show it</source>
      <translation>查看</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Your build goes on.</source>
      <translation>构建仍在继续。</translation>
    </message>
  </context>
  <context>
    <name>MeaningPanel</name>
    <message>
      <source>Bare points</source>
      <translation>仅显示点</translation>
    </message>
    <message>
      <source>By</source>
      <translation>依据</translation>
    </message>
    <message>
      <source>Feature</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>Forget all your changes</source>
      <translation>撤销你的全部修改</translation>
    </message>
    <message>
      <source>Forget your changes to this feature</source>
      <translation>撤销你对此特征的修改</translation>
    </message>
    <message>
      <source>How each feature is read</source>
      <translation>每个特征的解读方式</translation>
    </message>
    <message>
      <source>In this record, {cause}.</source>
      <translation>在此记录中：{cause}。</translation>
    </message>
    <message>
      <source>JSON (*.json)</source>
      <translation>JSON 文件 (*.json)</translation>
    </message>
    <message>
      <source>Load overrides</source>
      <translation>加载覆盖设置</translation>
    </message>
    <message>
      <source>Load…</source>
      <translation>加载…</translation>
    </message>
    <message>
      <source>Read as</source>
      <translation>解读为</translation>
    </message>
    <message>
      <source>Readings</source>
      <translation>解读方式</translation>
    </message>
    <message>
      <source>Reset</source>
      <translation>重置</translation>
    </message>
    <message>
      <source>Reset all</source>
      <translation>全部重置</translation>
    </message>
    <message>
      <source>Save overrides</source>
      <translation>保存覆盖设置</translation>
    </message>
    <message>
      <source>Save your changes as a file for --overrides</source>
      <translation>将修改保存为文件，供 --overrides 使用</translation>
    </message>
    <message>
      <source>Saved. Commands take it as --overrides {name}</source>
      <translation>已保存。命令行中可使用 --overrides {name}</translation>
    </message>
    <message>
      <source>Save…</source>
      <translation>保存…</translation>
    </message>
    <message>
      <source>The change cannot be remembered: {error}</source>
      <translation>无法保存此修改：{error}</translation>
    </message>
    <message>
      <source>The first records do not have these features: {keys}</source>
      <translation>前几条记录中没有这些特征：{keys}</translation>
    </message>
    <message>
      <source>These records have no named features, so there is nothing to set.</source>
      <translation>这些记录没有具名特征，无需设置。</translation>
    </message>
    <message>
      <source>Use the changes in an overrides file</source>
      <translation>应用覆盖设置文件中的修改</translation>
    </message>
    <message>
      <source>Your pending edits rest on the present meaning. Discard them to change it, after saving if you like.</source>
      <translation>未保存的编辑基于当前的含义。要更改含义，请先放弃这些编辑（可先保存）。</translation>
    </message>
  </context>
  <context>
    <name>Menus</name>
    <message>
      <source>&amp;About</source>
      <translation>关于(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Close dataset</source>
      <translation>关闭数据集(&amp;C)</translation>
    </message>
    <message>
      <source>&amp;Dark</source>
      <translation>深色(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Keys</source>
      <translation>快捷键(&amp;K)</translation>
    </message>
    <message>
      <source>&amp;Light</source>
      <translation>浅色(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;New dataset…</source>
      <translation>新建数据集(&amp;N)…</translation>
    </message>
    <message>
      <source>&amp;Open…</source>
      <translation>打开(&amp;O)…</translation>
    </message>
    <message>
      <source>&amp;Quit</source>
      <translation>退出(&amp;Q)</translation>
    </message>
    <message>
      <source>&amp;System colours</source>
      <translation>跟随系统颜色(&amp;S)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>Add to the &amp;desktop's menu</source>
      <translation>添加到桌面菜单(&amp;D)</translation>
    </message>
    <message>
      <source>Choose the window's colours</source>
      <translation>选择窗口颜色</translation>
    </message>
    <message>
      <source>Choose the window's language</source>
      <translation>选择界面语言</translation>
    </message>
    <message>
      <source>Close the app</source>
      <translation>关闭应用</translation>
    </message>
    <message>
      <source>Convert your data to TFRecords</source>
      <translation>将数据转换为 TFRecord</translation>
    </message>
    <message>
      <source>Give the app a menu entry, and open record files with it on a double-click</source>
      <translation>为应用添加菜单项，并可双击打开记录文件</translation>
    </message>
    <message>
      <source>Go back to the start screen</source>
      <translation>返回开始页</translation>
    </message>
    <message>
      <source>List the keyboard shortcuts</source>
      <translation>列出键盘快捷键</translation>
    </message>
    <message>
      <source>Make a few video clips and convert them</source>
      <translation>生成几段视频并转换</translation>
    </message>
    <message>
      <source>Open &amp;address…</source>
      <translation>打开地址(&amp;A)…</translation>
    </message>
    <message>
      <source>Open &amp;folder…</source>
      <translation>打开文件夹(&amp;F)…</translation>
    </message>
    <message>
      <source>Open &amp;recent</source>
      <translation>最近打开(&amp;R)</translation>
    </message>
    <message>
      <source>Open TFRecord files</source>
      <translation>打开 TFRecord 文件</translation>
    </message>
    <message>
      <source>Open a folder of shards</source>
      <translation>打开分片文件夹</translation>
    </message>
    <message>
      <source>Open files in a bucket or on the web</source>
      <translation>打开存储桶或网上的文件</translation>
    </message>
    <message>
      <source>Open one or more TFRecord files</source>
      <translation>打开一个或多个 TFRecord 文件</translation>
    </message>
    <message>
      <source>Open the &amp;log folder</source>
      <translation>打开日志文件夹(&amp;L)</translation>
    </message>
    <message>
      <source>Re&amp;load</source>
      <translation>重新加载(&amp;L)</translation>
    </message>
    <message>
      <source>Read the dataset again from disk</source>
      <translation>从磁盘重新读取数据集</translation>
    </message>
    <message>
      <source>Remove from the desktop's &amp;menu</source>
      <translation>从桌面菜单移除(&amp;M)</translation>
    </message>
    <message>
      <source>Reopen now</source>
      <translation>立即重新打开</translation>
    </message>
    <message>
      <source>S&amp;ystem language</source>
      <translation>跟随系统语言(&amp;Y)</translation>
    </message>
    <message>
      <source>Show the version</source>
      <translation>显示版本</translation>
    </message>
    <message>
      <source>Take the menu entry and the file associations away</source>
      <translation>移除菜单项和文件关联</translation>
    </message>
    <message>
      <source>The app is in your desktop's menu, and opens record files on a double-click.</source>
      <translation>应用已加入桌面菜单，双击记录文件即可打开。</translation>
    </message>
    <message>
      <source>The language changes when the window next opens.</source>
      <translation>语言将在下次打开窗口时切换。</translation>
    </message>
    <message>
      <source>The log holds the details of unexpected errors</source>
      <translation>日志中有意外错误的详情</translation>
    </message>
    <message>
      <source>The menu entry and the file associations are removed.</source>
      <translation>菜单项和文件关联已移除。</translation>
    </message>
    <message>
      <source>Try a &amp;sample</source>
      <translation>试用示例(&amp;S)</translation>
    </message>
  </context>
  <context>
    <name>Navigator</name>
    <message>
      <source>First record</source>
      <translation>第一条记录</translation>
    </message>
    <message>
      <source>Jump to a record</source>
      <translation>跳转到记录</translation>
    </message>
    <message>
      <source>Last record</source>
      <translation>最后一条记录</translation>
    </message>
    <message>
      <source>Next record</source>
      <translation>下一条记录</translation>
    </message>
    <message>
      <source>Next record with a finding</source>
      <translation>下一条有问题的记录</translation>
    </message>
    <message>
      <source>Next record with a tag</source>
      <translation>下一条有标记的记录</translation>
    </message>
    <message>
      <source>No findings so far.</source>
      <translation>目前未发现问题。</translation>
    </message>
    <message>
      <source>No record on show has a finding.</source>
      <translation>当前显示的记录都没有问题。</translation>
    </message>
    <message>
      <source>No record on show has a tag.</source>
      <translation>当前显示的记录都没有标记。</translation>
    </message>
    <message>
      <source>Previous record</source>
      <translation>上一条记录</translation>
    </message>
    <message>
      <source>Previous record with a finding</source>
      <translation>上一条有问题的记录</translation>
    </message>
    <message>
      <source>Previous record with a tag</source>
      <translation>上一条有标记的记录</translation>
    </message>
    <message>
      <source>Record number</source>
      <translation>记录编号</translation>
    </message>
    <message>
      <source>Records 0 to {0:,} are indexed so far.</source>
      <translation>目前已索引记录 0 到 {0:,}。</translation>
    </message>
    <message>
      <source>Records are numbered 0 to {0:,}.</source>
      <translation>记录编号为 0 到 {0:,}。</translation>
    </message>
    <message>
      <source>Show a random record</source>
      <translation>随机显示一条记录</translation>
    </message>
    <message>
      <source>Type a record's number, counted from 0 (Ctrl+G)</source>
      <translation>输入记录编号，从 0 开始 (Ctrl+G)</translation>
    </message>
    <message>
      <source>{0} records back</source>
      <translation>后退 {0} 条记录</translation>
    </message>
    <message>
      <source>{0} records on</source>
      <translation>前进 {0} 条记录</translation>
    </message>
  </context>
  <context>
    <name>Notes</name>
    <message>
      <source> ({0:,} more under Details)</source>
      <translation>（详情中还有 {0:,} 条）</translation>
    </message>
    <message>
      <source>After</source>
      <translation>之后</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>之前</translation>
    </message>
    <message>
      <source>Both have the same records.</source>
      <translation>两者的记录相同。</translation>
    </message>
    <message>
      <source>Make all colour</source>
      <translation>全部转为彩色</translation>
    </message>
    <message>
      <source>Records moved from {0} to {1}: {2:,}</source>
      <translation>从 {0} 移到 {1} 的记录：{2:,} 条</translation>
    </message>
    <message>
      <source>Resize all to {0}</source>
      <translation>全部缩放到 {0}</translation>
    </message>
    <message>
      <source>Store all as {0}</source>
      <translation>全部存为 {0}</translation>
    </message>
    <message>
      <source>The class files rename class {0} from “{1}” to “{2}”.</source>
      <translation>类别文件将类别 {0} 从“{1}”改名为“{2}”。</translation>
    </message>
    <message>
      <source>The images tried differ in channels: {0}</source>
      <translation>试转的图像通道数不一：{0}</translation>
    </message>
    <message>
      <source>The images tried differ in format: {0}</source>
      <translation>试转的图像格式不一：{0}</translation>
    </message>
    <message>
      <source>The images tried differ in size: {0}</source>
      <translation>试转的图像尺寸不一：{0}</translation>
    </message>
    <message>
      <source>Use {0}</source>
      <translation>使用 {0}</translation>
    </message>
    <message>
      <source>{0}: damaged records are not compared ({1:,} in all): {2}</source>
      <translation>{0}：损坏的记录未参与比较（共 {1:,} 条）：{2}</translation>
    </message>
  </context>
  <context>
    <name>Numbering</name>
    <message>
      <source>no. {1:,} in {0}</source>
      <translation>{0} 中的 {1:,} 号</translation>
    </message>
    <message>
      <source>record {0:,}</source>
      <translation>记录 {0:,}</translation>
    </message>
  </context>
  <context>
    <name>ObjectTable</name>
    <message>
      <source>Click one to point it out, and again to let it go</source>
      <translation>单击以突出显示，再次单击则取消</translation>
    </message>
    <message>
      <source>Objects and joints</source>
      <translation>目标和关键点</translation>
    </message>
  </context>
  <context>
    <name>Outcome</name>
    <message>
      <source>Check with &amp;TensorFlow</source>
      <translation>用 TensorFlow 校验(&amp;T)</translation>
    </message>
    <message>
      <source>Command line</source>
      <translation>命令行</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Copy the command</source>
      <translation>复制命令</translation>
    </message>
    <message>
      <source>Copy the lines</source>
      <translation>复制这些行</translation>
    </message>
    <message>
      <source>Have TensorFlow read every record and image</source>
      <translation>让 TensorFlow 读取每条记录和每张图像</translation>
    </message>
    <message>
      <source>One file in {1}</source>
      <translation>1 个文件，位于 {1}</translation>
    </message>
    <message>
      <source>Starting TensorFlow…</source>
      <translation>正在启动 TensorFlow…</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>TensorFlow has read {0:,} of {1:,} records…</source>
      <translation>TensorFlow 已读取 {0:,} 条记录，共 {1:,} 条…</translation>
    </message>
    <message>
      <source>TensorFlow {0} found a fault: {1}</source>
      <translation>TensorFlow {0} 发现问题：{1}</translation>
    </message>
    <message>
      <source>TensorFlow {0} found no fault. Records read: {1:,}. Images decoded: {2:,}.</source>
      <translation>TensorFlow {0} 未发现问题。已读取记录：{1:,}。已解码图像：{2:,}。</translation>
    </message>
    <message>
      <source>The lines for your trainer</source>
      <translation>训练程序所需的行</translation>
    </message>
    <message>
      <source>This command builds the same dataset</source>
      <translation>此命令可构建相同的数据集</translation>
    </message>
    <message>
      <source>Trainer's config</source>
      <translation>训练程序的配置</translation>
    </message>
    <message>
      <source>{0:,} files in {1}</source>
      <translation>{0:,} 个文件，位于 {1}</translation>
    </message>
  </context>
  <context>
    <name>OutputChoice</name>
    <message>
      <source>Output</source>
      <translation>输出</translation>
    </message>
  </context>
  <context>
    <name>OutputFolder</name>
    <message>
      <source>Choose a folder to write to.</source>
      <translation>请选择要写入的文件夹。</translation>
    </message>
    <message>
      <source>Choose where to write</source>
      <translation>选择写入位置</translation>
    </message>
    <message>
      <source>Choose…</source>
      <translation>选择…</translation>
    </message>
    <message>
      <source>To the folder</source>
      <translation>目标文件夹</translation>
    </message>
  </context>
  <context>
    <name>Overlay</name>
    <message>
      <source>Bones</source>
      <translation>骨骼</translation>
    </message>
    <message>
      <source>Boxes</source>
      <translation>框</translation>
    </message>
    <message>
      <source>Joints</source>
      <translation>关键点</translation>
    </message>
    <message>
      <source>Masks</source>
      <translation>掩码</translation>
    </message>
    <message>
      <source>Reprojection</source>
      <translation>重投影</translation>
    </message>
    <message>
      <source>Who is who</source>
      <translation>区分人物</translation>
    </message>
    <message>
      <source>left side</source>
      <translation>左侧</translation>
    </message>
    <message>
      <source>right side</source>
      <translation>右侧</translation>
    </message>
    <message>
      <source>{0}, hidden</source>
      <translation>{0}，不可见</translation>
    </message>
  </context>
  <context>
    <name>OverlayMenu</name>
    <message>
      <source>Choose what is drawn over the pictures</source>
      <translation>选择在图片上绘制的内容</translation>
    </message>
    <message>
      <source>Hide all</source>
      <translation>全部隐藏</translation>
    </message>
    <message>
      <source>Hide or show all overlays</source>
      <translation>隐藏或显示全部叠加层</translation>
    </message>
    <message>
      <source>How strongly masks cover the picture</source>
      <translation>掩码覆盖图像的程度</translation>
    </message>
    <message>
      <source>Mask opacity</source>
      <translation>掩码不透明度</translation>
    </message>
    <message>
      <source>Overlays</source>
      <translation>叠加层</translation>
    </message>
    <message>
      <source>Show or hide this layer</source>
      <translation>显示或隐藏此图层</translation>
    </message>
  </context>
  <context>
    <name>Overview</name>
    <message>
      <source>Facets</source>
      <translation>分类筛选</translation>
    </message>
    <message>
      <source>Larger tiles</source>
      <translation>放大缩略图</translation>
    </message>
    <message>
      <source>Next view: records, objects or table</source>
      <translation>下一个视图：记录、目标或表格</translation>
    </message>
    <message>
      <source>No record matches so far.</source>
      <translation>目前没有符合条件的记录。</translation>
    </message>
    <message>
      <source>No record matches.</source>
      <translation>没有匹配的记录。</translation>
    </message>
    <message>
      <source>Objects</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Overview</source>
      <translation>概览</translation>
    </message>
    <message>
      <source>Reading…</source>
      <translation>正在读取…</translation>
    </message>
    <message>
      <source>Records</source>
      <translation>记录</translation>
    </message>
    <message>
      <source>Select all that are on show</source>
      <translation>选择当前显示的全部记录</translation>
    </message>
    <message>
      <source>Show all</source>
      <translation>显示全部</translation>
    </message>
    <message>
      <source>Show or hide the facets</source>
      <translation>显示或隐藏分类筛选</translation>
    </message>
    <message>
      <source>Show records as pictures, as their objects or as rows (V)</source>
      <translation>以图片、目标或表格行显示记录 (V)</translation>
    </message>
    <message>
      <source>Smaller tiles</source>
      <translation>缩小缩略图</translation>
    </message>
    <message>
      <source>Table</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Take the filter away</source>
      <translation>清除筛选</translation>
    </message>
    <message>
      <source>The size of the tiles (+ and -)</source>
      <translation>缩略图的大小（+ 和 -）</translation>
    </message>
    <message>
      <source>There are no records here. The writer may have stopped before it wrote any.</source>
      <translation>这里没有记录。写入程序可能还未写入就已停止。</translation>
    </message>
    <message>
      <source>These records have no box and no person.</source>
      <translation>这些记录中没有框，也没有人物。</translation>
    </message>
    <message>
      <source>Tile size</source>
      <translation>缩略图大小</translation>
    </message>
  </context>
  <context>
    <name>PairsEdit</name>
    <message>
      <source>Add a row</source>
      <translation>添加一行</translation>
    </message>
    <message>
      <source>Add…</source>
      <translation>添加…</translation>
    </message>
  </context>
  <context>
    <name>Panel</name>
    <message>
      <source>Code</source>
      <translation>代码</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Health</source>
      <translation>健康检查</translation>
    </message>
    <message>
      <source>Meaning</source>
      <translation>含义</translation>
    </message>
    <message>
      <source>Parser</source>
      <translation>解析器</translation>
    </message>
    <message>
      <source>Statistics</source>
      <translation>统计</translation>
    </message>
  </context>
  <context>
    <name>ParserTab</name>
    <message>
      <source>A spec that fits</source>
      <translation>适用的解析规格</translation>
    </message>
    <message>
      <source>Causes</source>
      <translation>原因</translation>
    </message>
    <message>
      <source>Click a cause to browse its records</source>
      <translation>点击原因以浏览对应记录</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Copy the corrected spec</source>
      <translation>复制修正后的解析规格</translation>
    </message>
    <message>
      <source>Corrected spec</source>
      <translation>修正后的解析规格</translation>
    </message>
    <message>
      <source>Failing records: {0:,} ({1})</source>
      <translation>解析失败的记录：{0:,}（{1}）</translation>
    </message>
    <message>
      <source>Feature spec</source>
      <translation>特征解析规格</translation>
    </message>
    <message>
      <source>Paste the features that you give tf.io.parse_example, or the tfrecord package's description.</source>
      <translation>粘贴传给 tf.io.parse_example 的 features，或 tfrecord 包的 description。</translation>
    </message>
    <message>
      <source>The code is read, and never run</source>
      <translation>代码只会被读取，不会被运行</translation>
    </message>
    <message>
      <source>The same keys, as the records hold them</source>
      <translation>同样的键，按记录中的实际类型给出</translation>
    </message>
    <message>
      <source>The spec fits, but damaged records stop any parser. See Health. Damaged: {0:,}.</source>
      <translation>解析规格适用，但损坏的记录会使任何解析器中断。请查看“健康检查”。损坏：{0:,}。</translation>
    </message>
    <message>
      <source>The spec is tried on every record as soon as you paste it.</source>
      <translation>粘贴后会立即在每条记录上试用该解析规格。</translation>
    </message>
    <message>
      <source>This spec fails on none of {0:,} records.</source>
      <translation>此解析规格适用于全部 {0:,} 条记录。</translation>
    </message>
    <message>
      <source>This spec fails on {0:,} of {1:,} records.</source>
      <translation>此解析规格在 {1:,} 条记录中的 {0:,} 条上失败。</translation>
    </message>
    <message>
      <source>Why does my parser fail?</source>
      <translation>我的解析器为什么报错？</translation>
    </message>
    <message>
      <source>the spec fails on {0}</source>
      <translation>解析规格在 {0} 上失败</translation>
    </message>
  </context>
  <context>
    <name>PictureChoice</name>
    <message>
      <source>As they are</source>
      <translation>保持原样</translation>
    </message>
    <message>
      <source>Crop to person</source>
      <translation>裁剪到人物</translation>
    </message>
    <message>
      <source>Pictures</source>
      <translation>图像</translation>
    </message>
    <message>
      <source>Resize</source>
      <translation>缩放</translation>
    </message>
    <message>
      <source>What is done to each picture</source>
      <translation>如何处理每张图片</translation>
    </message>
  </context>
  <context>
    <name>PictureView</name>
    <message>
      <source>Choose a channel and levels</source>
      <translation>选择通道和色阶</translation>
    </message>
    <message>
      <source>Copy picture</source>
      <translation>复制图片</translation>
    </message>
    <message>
      <source>Copy the picture</source>
      <translation>复制图片</translation>
    </message>
    <message>
      <source>Fit</source>
      <translation>适配方式</translation>
    </message>
    <message>
      <source>Fit the picture to the view</source>
      <translation>使图像适应视图</translation>
    </message>
    <message>
      <source>Levels</source>
      <translation>色阶</translation>
    </message>
    <message>
      <source>No picture and no size.</source>
      <translation>没有图片，也没有尺寸。</translation>
    </message>
    <message>
      <source>No picture and no size. Fractions are drawn on a square.</source>
      <translation>没有图片，也没有尺寸。比例坐标画在正方形上。</translation>
    </message>
    <message>
      <source>No picture. The record states a size of {0} × {1}.</source>
      <translation>没有图片。记录给出的尺寸为 {0} × {1}。</translation>
    </message>
    <message>
      <source>PNG image (*.png)</source>
      <translation>PNG 图像 (*.png)</translation>
    </message>
    <message>
      <source>Picture</source>
      <translation>图像</translation>
    </message>
    <message>
      <source>Save or copy</source>
      <translation>保存或复制</translation>
    </message>
    <message>
      <source>Save or copy the picture with its overlays</source>
      <translation>保存或复制带叠加层的图片</translation>
    </message>
    <message>
      <source>Save picture…</source>
      <translation>保存图片…</translation>
    </message>
    <message>
      <source>Save the picture</source>
      <translation>保存图片</translation>
    </message>
    <message>
      <source>Save the picture as a PNG file</source>
      <translation>将图片保存为 PNG 文件</translation>
    </message>
    <message>
      <source>The picture is copied.</source>
      <translation>图片已复制。</translation>
    </message>
    <message>
      <source>The wheel zooms, dragging pans, and a click picks an object</source>
      <translation>滚轮缩放，拖动平移，单击选取目标</translation>
    </message>
    <message>
      <source>Zoom in</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>{0} has EXIF orientation {1}. It is shown as TensorFlow decodes it, without turning.</source>
      <translation>{0} 的 EXIF 方向为 {1}。此处按 TensorFlow 的解码结果显示，未作旋转。</translation>
    </message>
    <message>
      <source>{0} more pictures do not fit side by side.</source>
      <translation>另有 {0} 张图像无法并排显示。</translation>
    </message>
  </context>
  <context>
    <name>PlotView</name>
    <message>
      <source>Colours in place of curves</source>
      <translation>用颜色代替曲线</translation>
    </message>
    <message>
      <source>Feature</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>Heat map</source>
      <translation>热力图</translation>
    </message>
    <message>
      <source>Plot</source>
      <translation>曲线</translation>
    </message>
    <message>
      <source>The feature to plot</source>
      <translation>要绘制的特征</translation>
    </message>
    <message>
      <source>The wheel zooms, and dragging pans</source>
      <translation>滚轮缩放，拖动平移</translation>
    </message>
    <message>
      <source>column</source>
      <translation>列</translation>
    </message>
    <message>
      <source>index</source>
      <translation>索引</translation>
    </message>
    <message>
      <source>seconds</source>
      <translation>秒</translation>
    </message>
    <message>
      <source>{0}, {1}, from {2:.5g} to {3:.5g}</source>
      <translation>{0}，{1}，从 {2:.5g} 到 {3:.5g}</translation>
    </message>
  </context>
  <context>
    <name>Pose3DView</name>
    <message>
      <source>Camera</source>
      <translation>相机</translation>
    </message>
    <message>
      <source>Go back to the first angle and size</source>
      <translation>恢复初始角度和大小</translation>
    </message>
    <message>
      <source>Look as the camera did</source>
      <translation>从相机视角查看</translation>
    </message>
    <message>
      <source>Look from above</source>
      <translation>从上方查看</translation>
    </message>
    <message>
      <source>Look from the picture's right</source>
      <translation>从图像右侧查看</translation>
    </message>
    <message>
      <source>Reset</source>
      <translation>重置</translation>
    </message>
    <message>
      <source>Side</source>
      <translation>侧视</translation>
    </message>
    <message>
      <source>Top</source>
      <translation>俯视</translation>
    </message>
  </context>
  <context>
    <name>Rail</name>
    <message>
      <source>Go to {0}</source>
      <translation>转到“{0}”</translation>
    </message>
  </context>
  <context>
    <name>ReadingEditor</name>
    <message>
      <source>2nd number</source>
      <translation>第 2 个数</translation>
    </message>
    <message>
      <source>3rd number</source>
      <translation>第 3 个数</translation>
    </message>
    <message>
      <source>4th number</source>
      <translation>第 4 个数</translation>
    </message>
    <message>
      <source>A label map, or a list or table of names</source>
      <translation>标签映射，或名称列表、名称表格</translation>
    </message>
    <message>
      <source>A rate is a whole number, such as 16000.</source>
      <translation>采样率应为整数，如 16000。</translation>
    </message>
    <message>
      <source>A shape is whole numbers, such as 192 x 256 x 3.</source>
      <translation>形状应由整数组成，如 192 x 256 x 3。</translation>
    </message>
    <message>
      <source>All x, then all y</source>
      <translation>先全部 x，再全部 y</translation>
    </message>
    <message>
      <source>An encoding or compression to undo first</source>
      <translation>需要先解开的编码或压缩</translation>
    </message>
    <message>
      <source>Audio samples a second</source>
      <translation>每秒的音频采样数</translation>
    </message>
    <message>
      <source>Bare points</source>
      <translation>仅显示点</translation>
    </message>
    <message>
      <source>By size</source>
      <translation>按大小判断</translation>
    </message>
    <message>
      <source>By the number of joints</source>
      <translation>按关键点数量判断</translation>
    </message>
    <message>
      <source>Choose a file of class names</source>
      <translation>选择类别名称文件</translation>
    </message>
    <message>
      <source>Choose a file…</source>
      <translation>选择文件…</translation>
    </message>
    <message>
      <source>Choose a folder…</source>
      <translation>选择文件夹…</translation>
    </message>
    <message>
      <source>Choose a skeleton</source>
      <translation>选择骨架</translation>
    </message>
    <message>
      <source>Choose a vocabulary</source>
      <translation>选择词表</translation>
    </message>
    <message>
      <source>Choose the folder of the pictures</source>
      <translation>选择图片所在的文件夹</translation>
    </message>
    <message>
      <source>Class 0</source>
      <translation>类别 0</translation>
    </message>
    <message>
      <source>Class 1</source>
      <translation>类别 1</translation>
    </message>
    <message>
      <source>Class names</source>
      <translation>类别名称</translation>
    </message>
    <message>
      <source>Class numbers</source>
      <translation>类别编号</translation>
    </message>
    <message>
      <source>Classes</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Classes in</source>
      <translation>类别所在特征</translation>
    </message>
    <message>
      <source>Colours</source>
      <translation>颜色</translation>
    </message>
    <message>
      <source>Drawn on</source>
      <translation>标注方向</translation>
    </message>
    <message>
      <source>Every image</source>
      <translation>每张图像</translation>
    </message>
    <message>
      <source>First name is</source>
      <translation>首个名称对应</translation>
    </message>
    <message>
      <source>Flags</source>
      <translation>标志位</translation>
    </message>
    <message>
      <source>From manifest.json</source>
      <translation>取自 manifest.json</translation>
    </message>
    <message>
      <source>Grouped</source>
      <translation>排列</translation>
    </message>
    <message>
      <source>How the classes are stored</source>
      <translation>类别的存储方式</translation>
    </message>
    <message>
      <source>In this feature</source>
      <translation>在此特征中</translation>
    </message>
    <message>
      <source>Inside</source>
      <translation>内容</translation>
    </message>
    <message>
      <source>JSON (*.json)</source>
      <translation>JSON 文件 (*.json)</translation>
    </message>
    <message>
      <source>Joint by joint</source>
      <translation>逐个关键点</translation>
    </message>
    <message>
      <source>Layout</source>
      <translation>记录格式</translation>
    </message>
    <message>
      <source>Masks of</source>
      <translation>掩码对应</translation>
    </message>
    <message>
      <source>No file</source>
      <translation>不使用文件</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Numbers</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>One object each</source>
      <translation>每张一个目标</translation>
    </message>
    <message>
      <source>One-hot</source>
      <translation>独热编码</translation>
    </message>
    <message>
      <source>Order</source>
      <translation>顺序</translation>
    </message>
    <message>
      <source>Pictures in</source>
      <translation>图片位于</translation>
    </message>
    <message>
      <source>Pieces of one text</source>
      <translation>同一文本的片段</translation>
    </message>
    <message>
      <source>Pixels, or fractions of the picture's width and height</source>
      <translation>像素，或占图像宽高的比例</translation>
    </message>
    <message>
      <source>Rate (Hz)</source>
      <translation>采样率 (Hz)</translation>
    </message>
    <message>
      <source>Read as</source>
      <translation>解读为</translation>
    </message>
    <message>
      <source>Separate texts</source>
      <translation>独立的文本</translation>
    </message>
    <message>
      <source>Shape</source>
      <translation>形状</translation>
    </message>
    <message>
      <source>Sizes in stored order, such as 192 x 256 x 3. One may be -1.</source>
      <translation>按存储顺序给出各维大小，如 192 x 256 x 3。其中一维可为 -1。</translation>
    </message>
    <message>
      <source>Skeleton</source>
      <translation>骨架</translation>
    </message>
    <message>
      <source>Slices of a volume</source>
      <translation>体数据的切片</translation>
    </message>
    <message>
      <source>Stored as</source>
      <translation>存储为</translation>
    </message>
    <message>
      <source>The class number of the list's first name</source>
      <translation>列表中第一个名称的类别编号</translation>
    </message>
    <message>
      <source>The dataset's folder</source>
      <translation>数据集所在文件夹</translation>
    </message>
    <message>
      <source>The feature with a flag for each joint</source>
      <translation>存放每个关键点标志位的特征</translation>
    </message>
    <message>
      <source>The feature with each box's fourth number</source>
      <translation>存放每个框第四个数的特征</translation>
    </message>
    <message>
      <source>The feature with each box's second number</source>
      <translation>存放每个框第二个数的特征</translation>
    </message>
    <message>
      <source>The feature with each box's third number</source>
      <translation>存放每个框第三个数的特征</translation>
    </message>
    <message>
      <source>The feature with each joint's second number, usually y</source>
      <translation>存放每个关键点第二个数（通常是 y）的特征</translation>
    </message>
    <message>
      <source>The feature with each object's class number</source>
      <translation>存放每个目标类别编号的特征</translation>
    </message>
    <message>
      <source>The file with the word for each token id</source>
      <translation>给出每个词元 ID 对应词语的文件</translation>
    </message>
    <message>
      <source>The folder that holds the files which it names</source>
      <translation>存放其所指文件的文件夹</translation>
    </message>
    <message>
      <source>The image that it belongs to</source>
      <translation>它所属的图像</translation>
    </message>
    <message>
      <source>The numbers of one box or joint</source>
      <translation>一个框或关键点中各数的顺序</translation>
    </message>
    <message>
      <source>The order of the channels. OpenCV writes BGR.</source>
      <translation>通道顺序。OpenCV 写入的是 BGR。</translation>
    </message>
    <message>
      <source>The order of the joints, and the bones between them</source>
      <translation>关键点的顺序，以及它们之间的骨骼</translation>
    </message>
    <message>
      <source>The type of each number</source>
      <translation>每个数的类型</translation>
    </message>
    <message>
      <source>Type</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Units</source>
      <translation>单位</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Visibility</source>
      <translation>可见性</translation>
    </message>
    <message>
      <source>Vocabulary</source>
      <translation>词表</translation>
    </message>
    <message>
      <source>What each byte string holds</source>
      <translation>每个字节串的内容</translation>
    </message>
    <message>
      <source>What each mask in the feature stands for</source>
      <translation>特征中每张掩码代表什么</translation>
    </message>
    <message>
      <source>What the feature is</source>
      <translation>该特征是什么</translation>
    </message>
    <message>
      <source>What the three sizes of the shape are</source>
      <translation>形状中三个维度的含义</translation>
    </message>
    <message>
      <source>What the visibility numbers mean</source>
      <translation>可见性数值的含义</translation>
    </message>
    <message>
      <source>Whether each joint's numbers lie together</source>
      <translation>每个关键点的各数是否相邻存放</translation>
    </message>
    <message>
      <source>Whether the values are texts, or the pieces of one</source>
      <translation>各个值是独立的文本，还是同一文本的片段</translation>
    </message>
    <message>
      <source>as stored</source>
      <translation>保持原样</translation>
    </message>
    <message>
      <source>from {keys}</source>
      <translation>取自 {keys}</translation>
    </message>
  </context>
  <context>
    <name>RecordChoice</name>
    <message>
      <source>All ({0:,})</source>
      <translation>全部（{0:,}）</translation>
    </message>
    <message>
      <source>All records</source>
      <translation>全部记录</translation>
    </message>
    <message>
      <source>Checking…</source>
      <translation>正在检查…</translation>
    </message>
    <message>
      <source>Every record that can be read</source>
      <translation>所有可读取的记录</translation>
    </message>
    <message>
      <source>Filtered ({0:,})</source>
      <translation>筛选结果（{0:,}）</translation>
    </message>
    <message>
      <source>Filtered records</source>
      <translation>筛选出的记录</translation>
    </message>
    <message>
      <source>Leave out records with these findings:</source>
      <translation>排除有以下问题的记录：</translation>
    </message>
    <message>
      <source>Look for faults to leave out</source>
      <translation>查找可排除的问题记录</translation>
    </message>
    <message>
      <source>No record is selected.</source>
      <translation>没有选择任何记录。</translation>
    </message>
    <message>
      <source>Records</source>
      <translation>记录</translation>
    </message>
    <message>
      <source>Run the check</source>
      <translation>运行检查</translation>
    </message>
    <message>
      <source>Selected ({0:,})</source>
      <translation>已选择（{0:,}）</translation>
    </message>
    <message>
      <source>Selected records</source>
      <translation>已选择的记录</translation>
    </message>
    <message>
      <source>Skip the records that you left out</source>
      <translation>跳过你排除的记录</translation>
    </message>
    <message>
      <source>Skip the records that you left out ({0:,})</source>
      <translation>跳过你排除的记录（{0:,}）</translation>
    </message>
    <message>
      <source>The filter has not seen every record yet. Let the scan and the check finish.</source>
      <translation>筛选尚未覆盖所有记录。请等扫描和检查完成。</translation>
    </message>
    <message>
      <source>The health check can find records to leave out.</source>
      <translation>健康检查可以找出应排除的记录。</translation>
    </message>
    <message>
      <source>The health check found no record to leave out.</source>
      <translation>健康检查未发现需要排除的记录。</translation>
    </message>
    <message>
      <source>The records that the filter and the split leave</source>
      <translation>经筛选和划分后留下的记录</translation>
    </message>
    <message>
      <source>The tags have not been read yet, so the records that you left out are not known.</source>
      <translation>标记尚未读取，因此还不知道你排除了哪些记录。</translation>
    </message>
    <message>
      <source>They are written with your pending edits made.</source>
      <translation>写出时会应用尚未保存的编辑。</translation>
    </message>
    <message>
      <source>Those selected under Browse</source>
      <translation>在“浏览”中选择的记录</translation>
    </message>
    <message>
      <source>Those with the tag left-out</source>
      <translation>带有 left-out 标记的记录</translation>
    </message>
  </context>
  <context>
    <name>RecordPage</name>
    <message>
      <source>Back to all records</source>
      <translation>返回全部记录</translation>
    </message>
    <message>
      <source>Give this record the tag, or take it away</source>
      <translation>给此记录加上或去掉该标记</translation>
    </message>
    <message>
      <source>Make the suggested fix, and go on</source>
      <translation>应用建议的修正，然后继续</translation>
    </message>
    <message>
      <source>Mark the pose as right, and go on</source>
      <translation>确认姿态无误，然后继续</translation>
    </message>
    <message>
      <source>No record matches.</source>
      <translation>没有匹配的记录。</translation>
    </message>
    <message>
      <source>Reading…</source>
      <translation>正在读取…</translation>
    </message>
    <message>
      <source>Record {0:,} cannot be read.

{1}</source>
      <translation>无法读取记录 {0:,}。

{1}</translation>
    </message>
    <message>
      <source>Tag {0}</source>
      <translation>标记 {0}</translation>
    </message>
    <message>
      <source>outside the filter</source>
      <translation>不在筛选结果中</translation>
    </message>
    <message>
      <source>{0:,} of {1:,} shown</source>
      <translation>显示的 {1:,} 项中的第 {0:,} 项</translation>
    </message>
  </context>
  <context>
    <name>RecordPair</name>
    <message>
      <source>After</source>
      <translation>之后</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>之前</translation>
    </message>
    <message>
      <source>Before and after</source>
      <translation>之前和之后</translation>
    </message>
    <message>
      <source>Feature</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>Features</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>Fit the picture to the view</source>
      <translation>使图像适应视图</translation>
    </message>
    <message>
      <source>The record's values. Of a changed one, those that differ</source>
      <translation>记录的值。对于更改过的记录，列出不同的值</translation>
    </message>
    <message>
      <source>What differs is ringed. The wheel zooms, and dragging pans</source>
      <translation>不同之处已圈出。滚轮缩放，拖动平移</translation>
    </message>
    <message>
      <source>and {0:,} more that differ</source>
      <translation>另有 {0:,} 处不同</translation>
    </message>
    <message>
      <source>{0}, added</source>
      <translation>{0}，新增</translation>
    </message>
    <message>
      <source>{0}, removed</source>
      <translation>{0}，已删除</translation>
    </message>
  </context>
  <context>
    <name>RecordPane</name>
    <message>
      <source>Features</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>How to show the record</source>
      <translation>记录的显示方式</translation>
    </message>
    <message>
      <source>Joints</source>
      <translation>关键点</translation>
    </message>
    <message>
      <source>More about the record</source>
      <translation>此记录的更多信息</translation>
    </message>
    <message>
      <source>Objects</source>
      <translation>目标</translation>
    </message>
    <message>
      <source>Side panels</source>
      <translation>侧面板</translation>
    </message>
    <message>
      <source>View</source>
      <translation>视图</translation>
    </message>
  </context>
  <context>
    <name>RecordTable</name>
    <message>
      <source>Double-click a row to open its record</source>
      <translation>双击一行以打开其记录</translation>
    </message>
    <message>
      <source>Table of records</source>
      <translation>记录表</translation>
    </message>
  </context>
  <context>
    <name>RecordTools</name>
    <message>
      <source>All sides</source>
      <translation>全部左右</translation>
    </message>
    <message>
      <source>Choose a joint or an object to delete. Shift+Del drops the record.</source>
      <translation>请先选择要删除的关键点或目标。Shift+Del 丢弃此记录。</translation>
    </message>
    <message>
      <source>Class…</source>
      <translation>类别…</translation>
    </message>
    <message>
      <source>Click where {0} belongs.</source>
      <translation>请点击 {0} 应在的位置。</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Delete the chosen joint or object</source>
      <translation>删除所选关键点或目标</translation>
    </message>
    <message>
      <source>Delete the chosen object</source>
      <translation>删除所选目标</translation>
    </message>
    <message>
      <source>Drag a joint or a corner, or click one to choose it.</source>
      <translation>拖动关键点或框角，或点击以选中。</translation>
    </message>
    <message>
      <source>Drag joints and corners, and more</source>
      <translation>拖动关键点和框角，以及其他编辑</translation>
    </message>
    <message>
      <source>Drop record</source>
      <translation>丢弃记录</translation>
    </message>
    <message>
      <source>Edit</source>
      <translation>编辑</translation>
    </message>
    <message>
      <source>Exchange all left and right joints of this pose</source>
      <translation>互换此姿态的全部左右关键点</translation>
    </message>
    <message>
      <source>Exchange pair</source>
      <translation>互换这一对</translation>
    </message>
    <message>
      <source>Exchange the chosen joint with its twin</source>
      <translation>将所选关键点与对侧关键点互换</translation>
    </message>
    <message>
      <source>Hidden</source>
      <translation>被遮挡</translation>
    </message>
    <message>
      <source>Leave this record out of the new dataset</source>
      <translation>新数据集中不包含此记录</translation>
    </message>
    <message>
      <source>Make the chosen joint hidden or visible</source>
      <translation>将所选关键点设为被遮挡或可见</translation>
    </message>
    <message>
      <source>Set the chosen joint so (V or Del)</source>
      <translation>将所选关键点设为此状态（V 或 Del）</translation>
    </message>
    <message>
      <source>Set the class of the chosen object, or of the record</source>
      <translation>设置所选目标或此记录的类别</translation>
    </message>
    <message>
      <source>Unlabelled</source>
      <translation>未标注</translation>
    </message>
    <message>
      <source>Visible</source>
      <translation>可见</translation>
    </message>
  </context>
  <context>
    <name>RemoteBar</name>
    <message>
      <source>Fetch all {0}</source>
      <translation>下载全部 {0}</translation>
    </message>
    <message>
      <source>Go there</source>
      <translation>前往</translation>
    </message>
    <message>
      <source>Open only this split</source>
      <translation>只打开此划分</translation>
    </message>
    <message>
      <source>Record {0:,} has not been reached. Going there fetches about {1}.</source>
      <translation>尚未读到记录 {0:,}。前往那里需要下载约 {1}。</translation>
    </message>
    <message>
      <source>Sample {0}</source>
      <translation>抽样 {0}</translation>
    </message>
    <message>
      <source>Statistics and filters cover a sample: the first {0:,} records.</source>
      <translation>统计和筛选只涵盖一个样本：前 {0:,} 条记录。</translation>
    </message>
    <message>
      <source>Statistics and filters cover only the first record.</source>
      <translation>统计和筛选只涵盖第一条记录。</translation>
    </message>
    <message>
      <source>That needs every record, and only the first ones have been fetched.</source>
      <translation>这需要全部记录，而目前只下载了开头的记录。</translation>
    </message>
    <message>
      <source>The files of this split lie further on.</source>
      <translation>此划分的文件位于后面。</translation>
    </message>
  </context>
  <context>
    <name>Results</name>
    <message>
      <source>After</source>
      <translation>之后</translation>
    </message>
    <message>
      <source>Before</source>
      <translation>之前</translation>
    </message>
    <message>
      <source>Choose a record. The arrow keys step through the list</source>
      <translation>选择一条记录。可用方向键逐条浏览</translation>
    </message>
    <message>
      <source>Choose which records are listed</source>
      <translation>选择要列出的记录</translation>
    </message>
    <message>
      <source>Class</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Classes</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Counts</source>
      <translation>数量</translation>
    </message>
    <message>
      <source>Features</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>File</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Next record</source>
      <translation>下一条记录</translation>
    </message>
    <message>
      <source>No record has changed.</source>
      <translation>没有记录被更改。</translation>
    </message>
    <message>
      <source>No record is the same in both.</source>
      <translation>两者没有相同的记录。</translation>
    </message>
    <message>
      <source>No record was added.</source>
      <translation>没有新增记录。</translation>
    </message>
    <message>
      <source>No record was removed.</source>
      <translation>没有记录被删除。</translation>
    </message>
    <message>
      <source>Previous record</source>
      <translation>上一条记录</translation>
    </message>
    <message>
      <source>Records</source>
      <translation>记录</translation>
    </message>
    <message>
      <source>The labels or boxes of each class, before and after</source>
      <translation>每个类别之前和之后的标签数或框数</translation>
    </message>
    <message>
      <source>{0:,} added</source>
      <translation>{0:,} 条新增</translation>
    </message>
    <message>
      <source>{0:,} changed</source>
      <translation>{0:,} 条更改</translation>
    </message>
    <message>
      <source>{0:,} removed</source>
      <translation>{0:,} 条删除</translation>
    </message>
    <message>
      <source>{0:,} same</source>
      <translation>{0:,} 条相同</translation>
    </message>
  </context>
  <context>
    <name>Review</name>
    <message>
      <source>Marked as right</source>
      <translation>已确认无误</translation>
    </message>
    <message>
      <source>No findings so far.</source>
      <translation>目前未发现问题。</translation>
    </message>
    <message>
      <source>No pose looks wrong.</source>
      <translation>没有看起来有误的姿态。</translation>
    </message>
    <message>
      <source>This record has no odd pose. J goes to the next finding.</source>
      <translation>此记录没有异常姿态。按 J 转到下一个问题。</translation>
    </message>
  </context>
  <context>
    <name>RunPage</name>
    <message>
      <source>Bad frames</source>
      <translation>坏帧</translation>
    </message>
    <message>
      <source>Bad items</source>
      <translation>问题项</translation>
    </message>
    <message>
      <source>Click one to see it</source>
      <translation>点击查看</translation>
    </message>
    <message>
      <source>Done</source>
      <translation>完成</translation>
    </message>
    <message>
      <source>Finished shards are kept, and Resume writes the rest.</source>
      <translation>已完成的分片会保留，“继续构建”将写入其余部分。</translation>
    </message>
    <message>
      <source>Records that were just written</source>
      <translation>刚写入的记录</translation>
    </message>
    <message>
      <source>Starting the workers…</source>
      <translation>正在启动工作进程…</translation>
    </message>
    <message>
      <source>Stopped</source>
      <translation>已停止</translation>
    </message>
    <message>
      <source>nothing was left out</source>
      <translation>没有排除任何内容</translation>
    </message>
    <message>
      <source>of {0:,} in all</source>
      <translation>共 {0:,} 条</translation>
    </message>
  </context>
  <context>
    <name>SaveDialog</name>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Compress it with {0}, as the original is</source>
      <translation>与原数据一样使用 {0} 压缩</translation>
    </message>
    <message>
      <source>Save</source>
      <translation>保存</translation>
    </message>
    <message>
      <source>Save as new dataset</source>
      <translation>另存为新数据集</translation>
    </message>
    <message>
      <source>Skip the records that you left out ({0:,})</source>
      <translation>跳过你排除的记录（{0:,}）</translation>
    </message>
    <message>
      <source>Stop, and leave nothing behind</source>
      <translation>停止，且不留下任何文件</translation>
    </message>
    <message>
      <source>Those with the tag left-out</source>
      <translation>带有 left-out 标记的记录</translation>
    </message>
    <message>
      <source>Write the new dataset</source>
      <translation>写出新数据集</translation>
    </message>
    <message>
      <source>Your files stay as they are. The copy gets an edits.json, which repeats these changes.</source>
      <translation>原文件保持不变。副本中会附带 edits.json，可用它重复这些修改。</translation>
    </message>
    <message>
      <source>and {0:,} more</source>
      <translation>另有 {0:,} 项</translation>
    </message>
  </context>
  <context>
    <name>SelectionBar</name>
    <message>
      <source>1 record selected</source>
      <translation>已选择 1 条记录</translation>
    </message>
    <message>
      <source>Deselect</source>
      <translation>取消选择</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Export the selected records</source>
      <translation>导出所选记录</translation>
    </message>
    <message>
      <source>Select nothing</source>
      <translation>取消全部选择</translation>
    </message>
    <message>
      <source>Tag</source>
      <translation>标记</translation>
    </message>
    <message>
      <source>Tag the selected records</source>
      <translation>给所选记录加标记</translation>
    </message>
    <message>
      <source>{0:,} records selected</source>
      <translation>已选择 {0:,} 条记录</translation>
    </message>
    <message>
      <source>{0:,} selected</source>
      <translation>已选择 {0:,} 条</translation>
    </message>
  </context>
  <context>
    <name>SetupPage</name>
    <message>
      <source>Add what is new</source>
      <translation>添加新内容</translation>
    </message>
    <message>
      <source>Build afresh</source>
      <translation>重新构建</translation>
    </message>
    <message>
      <source>Change</source>
      <translation>更改</translation>
    </message>
    <message>
      <source>Choose a folder to write to.</source>
      <translation>请选择要写入的文件夹。</translation>
    </message>
    <message>
      <source>Choose a source first.</source>
      <translation>请先选择来源。</translation>
    </message>
    <message>
      <source>Choose another source</source>
      <translation>选择其他来源</translation>
    </message>
    <message>
      <source>Click one to see it</source>
      <translation>点击查看</translation>
    </message>
    <message>
      <source>Looking at the source…</source>
      <translation>正在查看数据源…</translation>
    </message>
    <message>
      <source>Mend the value that is marked.</source>
      <translation>请更正标出的值。</translation>
    </message>
    <message>
      <source>None of the items that were tried gave a record.</source>
      <translation>试转的数据均未生成记录。</translation>
    </message>
    <message>
      <source>Nothing is new.</source>
      <translation>没有新内容。</translation>
    </message>
    <message>
      <source>Only what is new in the source will be added to the folder's dataset.</source>
      <translation>只会把来源中的新内容添加到该文件夹的数据集。</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>预览</translation>
    </message>
    <message>
      <source>Real records, from across the source</source>
      <translation>真实记录，取自来源各处</translation>
    </message>
    <message>
      <source>Sample records</source>
      <translation>示例记录</translation>
    </message>
    <message>
      <source>See what will be written, or what will be left out</source>
      <translation>查看将写入或将排除的内容</translation>
    </message>
    <message>
      <source>The dataset may not fit in the free space.</source>
      <translation>可用空间可能不足以存放数据集。</translation>
    </message>
    <message>
      <source>The folder holds a dataset already. Replace it, add to it, or choose another folder.</source>
      <translation>该文件夹中已有数据集。可以替换它、向其添加，或选择其他文件夹。</translation>
    </message>
    <message>
      <source>The folder holds an unfinished build of another recipe or source.</source>
      <translation>该文件夹中有一个未完成的构建，其配方或来源与此不同。</translation>
    </message>
    <message>
      <source>The folder holds this build, unfinished. Resume writes only what is missing.</source>
      <translation>该文件夹中有本次构建，但尚未完成。“继续”只写入缺少的部分。</translation>
    </message>
    <message>
      <source>The folder holds this very dataset already.</source>
      <translation>该文件夹中已有完全相同的数据集。</translation>
    </message>
    <message>
      <source>Will be left out</source>
      <translation>将排除</translation>
    </message>
    <message>
      <source>Will be written</source>
      <translation>将写入</translation>
    </message>
    <message>
      <source>With these choices nothing can be added to the folder's dataset.</source>
      <translation>使用这些选项无法向该文件夹的数据集添加内容。</translation>
    </message>
    <message>
      <source>about {0:.0%}</source>
      <translation>约 {0:.0%}</translation>
    </message>
    <message>
      <source>under 1%</source>
      <translation>不足 1%</translation>
    </message>
  </context>
  <context>
    <name>SkeletonCanvas</name>
    <message>
      <source>3D skeleton</source>
      <translation>3D 骨架</translation>
    </message>
    <message>
      <source>Drag to turn</source>
      <translation>拖动以旋转</translation>
    </message>
    <message>
      <source>Drag, or press W, A, S and D, to turn the skeleton. The wheel zooms.</source>
      <translation>拖动或按 W、A、S、D 旋转骨架，滚轮缩放。</translation>
    </message>
    <message>
      <source>to the camera</source>
      <translation>朝向相机</translation>
    </message>
  </context>
  <context>
    <name>Sort</name>
    <message>
      <source>Choose the order</source>
      <translation>选择顺序</translation>
    </message>
    <message>
      <source>Sort</source>
      <translation>排序</translation>
    </message>
  </context>
  <context>
    <name>SortButton</name>
    <message>
      <source>Class name</source>
      <translation>类别名称</translation>
    </message>
    <message>
      <source>Class number</source>
      <translation>类别编号</translation>
    </message>
    <message>
      <source>Class, then file order</source>
      <translation>先按类别，再按文件顺序</translation>
    </message>
    <message>
      <source>Descending</source>
      <translation>降序</translation>
    </message>
    <message>
      <source>Feature</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>File order</source>
      <translation>文件顺序</translation>
    </message>
    <message>
      <source>Finding</source>
      <translation>问题</translation>
    </message>
    <message>
      <source>Image height</source>
      <translation>图像高度</translation>
    </message>
    <message>
      <source>Image width</source>
      <translation>图像宽度</translation>
    </message>
    <message>
      <source>Most unusual pose</source>
      <translation>最异常的姿态</translation>
    </message>
    <message>
      <source>Number of boxes</source>
      <translation>框的数量</translation>
    </message>
    <message>
      <source>Number of people</source>
      <translation>人数</translation>
    </message>
    <message>
      <source>Size in bytes</source>
      <translation>字节数</translation>
    </message>
    <message>
      <source>Visible joints</source>
      <translation>可见关键点数</translation>
    </message>
  </context>
  <context>
    <name>SourceCard</name>
    <message>
      <source>Read as {0}</source>
      <translation>按 {0} 读取</translation>
    </message>
    <message>
      <source>Use these annotations in place of the others</source>
      <translation>改用这些标注</translation>
    </message>
  </context>
  <context>
    <name>SourcePage</name>
    <message>
      <source>Choose a file to convert</source>
      <translation>选择要转换的文件</translation>
    </message>
    <message>
      <source>Choose a folder to convert</source>
      <translation>选择要转换的文件夹</translation>
    </message>
    <message>
      <source>Choose f&amp;ile…</source>
      <translation>选择文件(&amp;I)…</translation>
    </message>
    <message>
      <source>Choose f&amp;older…</source>
      <translation>选择文件夹(&amp;O)…</translation>
    </message>
    <message>
      <source>Drop a folder or a file on the window, or type its path</source>
      <translation>将文件夹或文件拖到窗口中，或输入路径</translation>
    </message>
    <message>
      <source>File to convert</source>
      <translation>要转换的文件</translation>
    </message>
    <message>
      <source>Folder to convert</source>
      <translation>要转换的文件夹</translation>
    </message>
    <message>
      <source>It is only read, never changed.</source>
      <translation>数据只会被读取，不会被修改。</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Kind of source</source>
      <translation>数据源类型</translation>
    </message>
    <message>
      <source>Looking at the source…</source>
      <translation>正在查看数据源…</translation>
    </message>
    <message>
      <source>Source</source>
      <translation>数据源</translation>
    </message>
    <message>
      <source>The folder or file to convert</source>
      <translation>要转换的文件夹或文件</translation>
    </message>
    <message>
      <source>There is no such file or folder.</source>
      <translation>文件或文件夹不存在。</translation>
    </message>
    <message>
      <source>This looks like none of the kinds below. If it is one of them, choose it.</source>
      <translation>看起来不属于下列任何类型。如果确属其中之一，请手动选择。</translation>
    </message>
    <message>
      <source>What it looks for</source>
      <translation>所需内容</translation>
    </message>
    <message>
      <source>What the source holds</source>
      <translation>数据源的内容</translation>
    </message>
    <message>
      <source>Where is your data?</source>
      <translation>你的数据在哪里？</translation>
    </message>
  </context>
  <context>
    <name>Splits</name>
    <message>
      <source>A clip stays in one split.</source>
      <translation>一个片段只属于一个划分。</translation>
    </message>
    <message>
      <source>Splits</source>
      <translation>划分</translation>
    </message>
    <message>
      <source>The share that goes to {0}. The rest goes to {1}</source>
      <translation>分给 {0} 的比例。其余分给 {1}</translation>
    </message>
    <message>
      <source>These are the source's own splits.</source>
      <translation>这些是来源自带的划分。</translation>
    </message>
    <message>
      <source>Together they are more than 100%.</source>
      <translation>合计超过了 100%。</translation>
    </message>
  </context>
  <context>
    <name>StageBar</name>
    <message>
      <source>How much of this stage is done</source>
      <translation>当前阶段的进度</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Starting…</source>
      <translation>正在启动…</translation>
    </message>
    <message>
      <source>{0}  ·  {1} left</source>
      <translation>{0}  ·  剩余 {1}</translation>
    </message>
  </context>
  <context>
    <name>StartScreen</name>
    <message>
      <source>A file or a folder of shards opens at once. Images, videos or annotations start a conversion.</source>
      <translation>文件或分片文件夹会立即打开；图像、视频或标注则进入转换。</translation>
    </message>
    <message>
      <source>Datasets that you opened lately</source>
      <translation>最近打开过的数据集</translation>
    </message>
    <message>
      <source>Drop a TFRecord here</source>
      <translation>将 TFRecord 拖到这里</translation>
    </message>
    <message>
      <source>Recent</source>
      <translation>最近打开</translation>
    </message>
  </context>
  <context>
    <name>StatisticsTab</name>
    <message>
      <source>1 record</source>
      <translation>1 条记录</translation>
    </message>
    <message>
      <source>A sample of {0}</source>
      <translation>样本：{0}</translation>
    </message>
    <message>
      <source>Bytes</source>
      <translation>字节数</translation>
    </message>
    <message>
      <source>Choose a feature to see its charts</source>
      <translation>选择特征以查看其图表</translation>
    </message>
    <message>
      <source>Click a bar to see its records</source>
      <translation>点击柱条以查看对应记录</translation>
    </message>
    <message>
      <source>Counting…</source>
      <translation>正在统计…</translation>
    </message>
    <message>
      <source>Feature</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>Features</source>
      <translation>特征</translation>
    </message>
    <message>
      <source>Length</source>
      <translation>长度</translation>
    </message>
    <message>
      <source>Mean</source>
      <translation>均值</translation>
    </message>
    <message>
      <source>Nothing to count</source>
      <translation>没有可统计的内容</translation>
    </message>
    <message>
      <source>Of the dataset, or by feature</source>
      <translation>整个数据集，或按特征查看</translation>
    </message>
    <message>
      <source>Overview</source>
      <translation>概览</translation>
    </message>
    <message>
      <source>Present</source>
      <translation>出现率</translation>
    </message>
    <message>
      <source>Range</source>
      <translation>范围</translation>
    </message>
    <message>
      <source>Statistics</source>
      <translation>统计</translation>
    </message>
    <message>
      <source>The feature's charts</source>
      <translation>该特征的图表</translation>
    </message>
    <message>
      <source>The rarest features are left out</source>
      <translation>最少见的特征未列出</translation>
    </message>
    <message>
      <source>Type</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>all</source>
      <translation>全部</translation>
    </message>
    <message>
      <source>no split</source>
      <translation>未划分</translation>
    </message>
    <message>
      <source>{0:,} records</source>
      <translation>{0:,} 条记录</translation>
    </message>
    <message>
      <source>{0} so far</source>
      <translation>目前 {0}</translation>
    </message>
    <message>
      <source>{0}, and {1:,} not finite</source>
      <translation>{0}，另有 {1:,} 个非有限值</translation>
    </message>
  </context>
  <context>
    <name>StatusBar</name>
    <message>
      <source>1 file</source>
      <translation>1 个文件</translation>
    </message>
    <message>
      <source>1 object</source>
      <translation>1 个目标</translation>
    </message>
    <message>
      <source>1 record</source>
      <translation>1 条记录</translation>
    </message>
    <message>
      <source>Checking…</source>
      <translation>正在检查…</translation>
    </message>
    <message>
      <source>Fetching…</source>
      <translation>正在下载…</translation>
    </message>
    <message>
      <source>Filtering…</source>
      <translation>正在筛选…</translation>
    </message>
    <message>
      <source>Go on</source>
      <translation>继续</translation>
    </message>
    <message>
      <source>Go on reading the records</source>
      <translation>继续读取记录</translation>
    </message>
    <message>
      <source>Indexing…</source>
      <translation>正在建立索引…</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Scanning…</source>
      <translation>正在扫描…</translation>
    </message>
    <message>
      <source>Stop</source>
      <translation>停止</translation>
    </message>
    <message>
      <source>Stop here, and keep the results so far</source>
      <translation>在此停止，并保留已有结果</translation>
    </message>
    <message>
      <source>Stopped. Counts, filters and findings cover only a part.</source>
      <translation>已停止。计数、筛选和问题只覆盖一部分记录。</translation>
    </message>
    <message>
      <source>You can browse meanwhile</source>
      <translation>此时仍可浏览</translation>
    </message>
    <message>
      <source>not Examples</source>
      <translation>非 Example</translation>
    </message>
    <message>
      <source>so far</source>
      <translation>尚未完成</translation>
    </message>
    <message>
      <source>{0:,} files</source>
      <translation>{0:,} 个文件</translation>
    </message>
    <message>
      <source>{0:,} objects</source>
      <translation>{0:,} 个目标</translation>
    </message>
    <message>
      <source>{0:,} of about {1:,} records</source>
      <translation>{0:,} 条记录，共约 {1:,} 条</translation>
    </message>
    <message>
      <source>{0:,} of {1:,} records</source>
      <translation>{0:,} 条记录，共 {1:,} 条</translation>
    </message>
    <message>
      <source>{0:,} records</source>
      <translation>{0:,} 条记录</translation>
    </message>
    <message>
      <source>{0:,} shown</source>
      <translation>显示 {0:,} 条</translation>
    </message>
    <message>
      <source>{0} fetched</source>
      <translation>已下载 {0}</translation>
    </message>
    <message>
      <source>{0} fetched, and waiting for more…</source>
      <translation>已下载 {0}，正在等待…</translation>
    </message>
    <message>
      <source>{0} in all</source>
      <translation>共 {0}</translation>
    </message>
    <message>
      <source>{0} on disk</source>
      <translation>占用磁盘 {0}</translation>
    </message>
  </context>
  <context>
    <name>Strip</name>
    <message>
      <source>Neighbours</source>
      <translation>相邻记录</translation>
    </message>
    <message>
      <source>The records before and after this one</source>
      <translation>此记录前后的记录</translation>
    </message>
  </context>
  <context>
    <name>TagMenu</name>
    <message>
      <source>Add the tags in a saved file</source>
      <translation>添加已保存文件中的标记</translation>
    </message>
    <message>
      <source>Choose the tag of each key</source>
      <translation>选择每个键对应的标记</translation>
    </message>
    <message>
      <source>Give or take away the tag “{0}”</source>
      <translation>加上或去掉“{0}”标记</translation>
    </message>
    <message>
      <source>Leave out</source>
      <translation>略去</translation>
    </message>
    <message>
      <source>Leave the records out of exports, or take them back</source>
      <translation>导出时排除这些记录，或将其恢复</translation>
    </message>
    <message>
      <source>Load tags</source>
      <translation>加载标记</translation>
    </message>
    <message>
      <source>Load tags…</source>
      <translation>加载标记…</translation>
    </message>
    <message>
      <source>Name a tag and give it</source>
      <translation>命名一个标记并加上它</translation>
    </message>
    <message>
      <source>New tag…</source>
      <translation>新建标记…</translation>
    </message>
    <message>
      <source>Number keys…</source>
      <translation>数字键…</translation>
    </message>
    <message>
      <source>Save all tags in a file, to pass on</source>
      <translation>将所有标记保存到文件，以便分享</translation>
    </message>
    <message>
      <source>Save tags…</source>
      <translation>保存标记…</translation>
    </message>
    <message>
      <source>Save the tags</source>
      <translation>保存标记</translation>
    </message>
    <message>
      <source>Tags (*.json)</source>
      <translation>标记 (*.json)</translation>
    </message>
  </context>
  <context>
    <name>TagNotices</name>
    <message>
      <source>1 tag was loaded.</source>
      <translation>已加载 1 个标记。</translation>
    </message>
    <message>
      <source>Do not ask again</source>
      <translation>不再询问</translation>
    </message>
    <message>
      <source>It also has tags for files that are not open ({0:,}).</source>
      <translation>其中还有 {0:,} 个未打开文件的标记。</translation>
    </message>
    <message>
      <source>Some ({0:,}) are for records past its present end.</source>
      <translation>其中 {0:,} 个对应的记录超出了文件现在的末尾。</translation>
    </message>
    <message>
      <source>The tags are saved as {0}</source>
      <translation>标记已保存为 {0}</translation>
    </message>
    <message>
      <source>Try again</source>
      <translation>重试</translation>
    </message>
    <message>
      <source>Use them anyway</source>
      <translation>仍然使用</translation>
    </message>
    <message>
      <source>Your latest tags are not stored. Until they are, Save tags can keep them. {0}</source>
      <translation>最新的标记未能存储。在此之前，可用“保存标记”保留它们。{0}</translation>
    </message>
    <message>
      <source>{0:,} tags were loaded.</source>
      <translation>已加载 {0:,} 个标记。</translation>
    </message>
    <message>
      <source>{0} has changed since it was tagged, so its tags ({1:,}) are kept aside.</source>
      <translation>{0} 在加标记之后已更改，因此它的 {1:,} 个标记被暂时搁置。</translation>
    </message>
  </context>
  <context>
    <name>Tags</name>
    <message>
      <source>A short name, such as blurred or wrong class.</source>
      <translation>一个简短的名称，如“模糊”或“类别错误”。</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>New tag</source>
      <translation>新建标记</translation>
    </message>
    <message>
      <source>Number keys</source>
      <translation>数字键</translation>
    </message>
    <message>
      <source>The tag that each key gives. Records keep the tags that they have.</source>
      <translation>每个键对应的标记。记录已有的标记保持不变。</translation>
    </message>
  </context>
  <context>
    <name>TextView</name>
    <message>
      <source>(no value)</source>
      <translation>（无值）</translation>
    </message>
    <message>
      <source>Text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>The record's values as text</source>
      <translation>以文本显示记录的值</translation>
    </message>
    <message>
      <source>… (Copy, in the feature list, takes all of it)</source>
      <translation>…（特征列表中的“复制”可获取完整内容）</translation>
    </message>
    <message>
      <source>… and {0} more features</source>
      <translation>…另有 {0} 个特征</translation>
    </message>
  </context>
  <context>
    <name>ToneBar</name>
    <message>
      <source>All channels</source>
      <translation>全部通道</translation>
    </message>
    <message>
      <source>Alpha</source>
      <translation>Alpha</translation>
    </message>
    <message>
      <source>Black level</source>
      <translation>黑场</translation>
    </message>
    <message>
      <source>Blue</source>
      <translation>蓝</translation>
    </message>
    <message>
      <source>Channel</source>
      <translation>通道</translation>
    </message>
    <message>
      <source>Channel {0}</source>
      <translation>通道 {0}</translation>
    </message>
    <message>
      <source>Green</source>
      <translation>绿</translation>
    </message>
    <message>
      <source>Levels</source>
      <translation>色阶</translation>
    </message>
    <message>
      <source>Red</source>
      <translation>红</translation>
    </message>
    <message>
      <source>Show all channels, or one alone</source>
      <translation>显示全部通道或单个通道</translation>
    </message>
    <message>
      <source>The value shown as black. Empty is automatic.</source>
      <translation>显示为黑色的值。留空则自动。</translation>
    </message>
    <message>
      <source>The value shown as white. Empty is automatic.</source>
      <translation>显示为白色的值。留空则自动。</translation>
    </message>
    <message>
      <source>White level</source>
      <translation>白场</translation>
    </message>
  </context>
  <context>
    <name>TreeView</name>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Copy the chosen value</source>
      <translation>复制所选的值</translation>
    </message>
    <message>
      <source>Field</source>
      <translation>字段</translation>
    </message>
    <message>
      <source>Kind</source>
      <translation>类型</translation>
    </message>
    <message>
      <source>Protobuf fields</source>
      <translation>Protobuf 字段</translation>
    </message>
    <message>
      <source>The record's fields</source>
      <translation>记录的字段</translation>
    </message>
    <message>
      <source>This record is not a protobuf message. Hex shows its bytes.</source>
      <translation>此记录不是 protobuf 消息。可在“十六进制”中查看其字节。</translation>
    </message>
    <message>
      <source>This record is not an Example. Without its schema, fields have numbers for names.</source>
      <translation>此记录不是 Example。没有 schema，字段只能以编号显示。</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
  </context>
  <context>
    <name>View</name>
    <message>
      <source>3D</source>
      <translation>3D</translation>
    </message>
    <message>
      <source>Hex</source>
      <translation>十六进制</translation>
    </message>
    <message>
      <source>Picture</source>
      <translation>图像</translation>
    </message>
    <message>
      <source>Plot</source>
      <translation>曲线</translation>
    </message>
    <message>
      <source>Text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>Tree</source>
      <translation>树</translation>
    </message>
  </context>
  <context>
    <name>Wizard</name>
    <message>
      <source>&amp;Add</source>
      <translation>添加(&amp;A)</translation>
    </message>
    <message>
      <source>&amp;Back</source>
      <translation>上一步(&amp;B)</translation>
    </message>
    <message>
      <source>&amp;Next</source>
      <translation>下一步(&amp;N)</translation>
    </message>
    <message>
      <source>&amp;Open dataset</source>
      <translation>打开数据集(&amp;O)</translation>
    </message>
    <message>
      <source>&amp;Replace…</source>
      <translation>替换(&amp;R)…</translation>
    </message>
    <message>
      <source>&amp;Stop</source>
      <translation>停止(&amp;S)</translation>
    </message>
    <message>
      <source>, and {0:,} others</source>
      <translation>，另有 {0:,} 个也会保留</translation>
    </message>
    <message>
      <source>1 frame</source>
      <translation>1 帧</translation>
    </message>
    <message>
      <source>1 record</source>
      <translation>1 条记录</translation>
    </message>
    <message>
      <source>A box or a joint does not fit the picture</source>
      <translation>边界框或关键点与图片不符</translation>
    </message>
    <message>
      <source>A file is missing</source>
      <translation>缺少文件</translation>
    </message>
    <message>
      <source>About {0:,} records</source>
      <translation>约 {0:,} 条记录</translation>
    </message>
    <message>
      <source>Annotations that are not used: {0}</source>
      <translation>未使用的标注：{0}</translation>
    </message>
    <message>
      <source>B&amp;uild</source>
      <translation>构建(&amp;U)</translation>
    </message>
    <message>
      <source>Build</source>
      <translation>构建</translation>
    </message>
    <message>
      <source>Build afresh, and replace what the folder holds once the new dataset is whole</source>
      <translation>重新构建，并在新数据集完整生成后替换文件夹中的内容</translation>
    </message>
    <message>
      <source>Change that…</source>
      <translation>更改此项…</translation>
    </message>
    <message>
      <source>Change the limit…</source>
      <translation>更改下限…</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Finished shards are kept if you stop.</source>
      <translation>停止后，已完成的分片会保留。</translation>
    </message>
    <message>
      <source>Given twice</source>
      <translation>重复给出</translation>
    </message>
    <message>
      <source>Go back to an earlier step</source>
      <translation>回到之前的步骤</translation>
    </message>
    <message>
      <source>Go on to the next step</source>
      <translation>进入下一步</translation>
    </message>
    <message>
      <source>Go to the step before</source>
      <translation>返回上一步</translation>
    </message>
    <message>
      <source>Keep it</source>
      <translation>保留</translation>
    </message>
    <message>
      <source>Keep without joints…</source>
      <translation>不带关键点保留…</translation>
    </message>
    <message>
      <source>Leave the wizard</source>
      <translation>退出向导</translation>
    </message>
    <message>
      <source>Load recipe</source>
      <translation>加载配方</translation>
    </message>
    <message>
      <source>Load recipe…</source>
      <translation>加载配方…</translation>
    </message>
    <message>
      <source>New dataset</source>
      <translation>新建数据集</translation>
    </message>
    <message>
      <source>No annotations</source>
      <translation>没有标注</translation>
    </message>
    <message>
      <source>No class</source>
      <translation>无类别</translation>
    </message>
    <message>
      <source>No person found</source>
      <translation>未找到人物</translation>
    </message>
    <message>
      <source>Of another size than the rest</source>
      <translation>尺寸与其余不同</translation>
    </message>
    <message>
      <source>Other faults</source>
      <translation>其他问题</translation>
    </message>
    <message>
      <source>Outside the picture</source>
      <translation>在画面之外</translation>
    </message>
    <message>
      <source>Recipe</source>
      <translation>配方</translation>
    </message>
    <message>
      <source>Recipes (*.toml)</source>
      <translation>配方 (*.toml)</translation>
    </message>
    <message>
      <source>Replace</source>
      <translation>替换</translation>
    </message>
    <message>
      <source>Replace the dataset</source>
      <translation>替换数据集</translation>
    </message>
    <message>
      <source>Replace the dataset in {0}?

It stays as it is until the new one is whole.</source>
      <translation>要替换 {0} 中的数据集吗？

在新数据集完成之前，它保持原样。</translation>
    </message>
    <message>
      <source>Res&amp;ume</source>
      <translation>继续构建(&amp;U)</translation>
    </message>
    <message>
      <source>Resize…</source>
      <translation>调整尺寸…</translation>
    </message>
    <message>
      <source>Save recipe</source>
      <translation>保存配方</translation>
    </message>
    <message>
      <source>Save recipe…</source>
      <translation>保存配方…</translation>
    </message>
    <message>
      <source>Save the source and options, or use saved ones</source>
      <translation>保存来源和选项，或使用已保存的</translation>
    </message>
    <message>
      <source>Save to</source>
      <translation>保存到</translation>
    </message>
    <message>
      <source>Saved the recipe as {0}</source>
      <translation>配方已保存为 {0}</translation>
    </message>
    <message>
      <source>Set up</source>
      <translation>设置</translation>
    </message>
    <message>
      <source>Source</source>
      <translation>数据源</translation>
    </message>
    <message>
      <source>Steps</source>
      <translation>步骤</translation>
    </message>
    <message>
      <source>Stop the build</source>
      <translation>停止构建</translation>
    </message>
    <message>
      <source>The annotations cannot be read</source>
      <translation>无法读取标注</translation>
    </message>
    <message>
      <source>The file cannot be read</source>
      <translation>无法读取文件</translation>
    </message>
    <message>
      <source>The joints cannot be used</source>
      <translation>关键点无法使用</translation>
    </message>
    <message>
      <source>The sizes do not agree</source>
      <translation>尺寸不一致</translation>
    </message>
    <message>
      <source>The video and its joints differ in length</source>
      <translation>视频与其关键点的长度不同</translation>
    </message>
    <message>
      <source>Too few joints</source>
      <translation>关键点太少</translation>
    </message>
    <message>
      <source>Used: {0}</source>
      <translation>已使用：{0}</translation>
    </message>
    <message>
      <source>Written with a note</source>
      <translation>已写入，附有说明</translation>
    </message>
    <message>
      <source>resizing to {1} would keep {2:,} of them</source>
      <translation>调整为 {1} 可保留其中 {2:,} 个</translation>
    </message>
    <message>
      <source>storing them whole would keep {2:,}</source>
      <translation>保存整帧可保留 {2:,} 帧</translation>
    </message>
    <message>
      <source>{0:,} frames</source>
      <translation>{0:,} 帧</translation>
    </message>
    <message>
      <source>{0:,} frames in {1:,} runs</source>
      <translation>{0:,} 帧，共 {1:,} 段</translation>
    </message>
    <message>
      <source>{0:,} images</source>
      <translation>{0:,} 张图像</translation>
    </message>
    <message>
      <source>{0:,} in all</source>
      <translation>共 {0:,} 项</translation>
    </message>
    <message>
      <source>{0:,} left out</source>
      <translation>排除 {0:,} 项</translation>
    </message>
    <message>
      <source>{0:,} records</source>
      <translation>{0:,} 条记录</translation>
    </message>
    <message>
      <source>{0:,} videos</source>
      <translation>{0:,} 个视频</translation>
    </message>
    <message>
      <source>{0:,} {1} files</source>
      <translation>{0:,} 个 {1} 文件</translation>
    </message>
    <message>
      <source>{0} and {1:,} more</source>
      <translation>{0} 及另外 {1:,} 个</translation>
    </message>
    <message>
      <source>{0} free</source>
      <translation>可用 {0}</translation>
    </message>
    <message>
      <source>{1} joints would keep {2:,} of them</source>
      <translation>改为 {1} 个关键点可保留其中 {2:,} 个</translation>
    </message>
    <message>
      <source>“{0}: {1}” would keep {2:,} of them</source>
      <translation>“{0}：{1}”可保留其中 {2:,} 个</translation>
    </message>
  </context>
  <context>
    <name>Wording</name>
    <message>
      <source>.npy files</source>
      <translation>.npy 文件</translation>
    </message>
    <message>
      <source>0 to 1</source>
      <translation>0 到 1</translation>
    </message>
    <message>
      <source>1 hidden, 2 visible (COCO)</source>
      <translation>1 遮挡，2 可见 (COCO)</translation>
    </message>
    <message>
      <source>3D joints</source>
      <translation>3D 关键点</translation>
    </message>
    <message>
      <source>A guess: {reason}.</source>
      <translation>推测：{reason}。</translation>
    </message>
    <message>
      <source>Above 0 is hidden</source>
      <translation>大于 0 为被遮挡</translation>
    </message>
    <message>
      <source>Above 0 is visible</source>
      <translation>大于 0 即可见</translation>
    </message>
    <message>
      <source>Array</source>
      <translation>数组</translation>
    </message>
    <message>
      <source>Audio</source>
      <translation>音频</translation>
    </message>
    <message>
      <source>Boxes</source>
      <translation>框</translation>
    </message>
    <message>
      <source>Channels first (CHW)</source>
      <translation>通道在前 (CHW)</translation>
    </message>
    <message>
      <source>Channels last (HWC)</source>
      <translation>通道在后 (HWC)</translation>
    </message>
    <message>
      <source>Class</source>
      <translation>类别</translation>
    </message>
    <message>
      <source>Files (JPEG, PNG, WAV…)</source>
      <translation>文件（JPEG、PNG、WAV…）</translation>
    </message>
    <message>
      <source>Image</source>
      <translation>图像</translation>
    </message>
    <message>
      <source>Joints</source>
      <translation>关键点</translation>
    </message>
    <message>
      <source>Mask</source>
      <translation>掩码</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Nothing</source>
      <translation>无</translation>
    </message>
    <message>
      <source>One byte to a value</source>
      <translation>每个值一个字节</translation>
    </message>
    <message>
      <source>Paths of image files</source>
      <translation>图像文件的路径</translation>
    </message>
    <message>
      <source>Pixels</source>
      <translation>像素</translation>
    </message>
    <message>
      <source>Raw bytes</source>
      <translation>原始字节</translation>
    </message>
    <message>
      <source>Serialized tensors</source>
      <translation>序列化张量</translation>
    </message>
    <message>
      <source>Set by you.</source>
      <translation>由你设置。</translation>
    </message>
    <message>
      <source>Shown as it is stored.</source>
      <translation>按存储的原样显示。</translation>
    </message>
    <message>
      <source>Text</source>
      <translation>文本</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Why: {reason}.</source>
      <translation>依据：{reason}。</translation>
    </message>
    <message>
      <source>centre x, y, width, height</source>
      <translation>中心 x, y, 宽, 高</translation>
    </message>
    <message>
      <source>centre x, y, width, height, class</source>
      <translation>中心 x, y, 宽, 高, 类别</translation>
    </message>
    <message>
      <source>class, centre x, y, width, height</source>
      <translation>类别, 中心 x, y, 宽, 高</translation>
    </message>
    <message>
      <source>class, xmin, ymin, xmax, ymax</source>
      <translation>类别, xmin, ymin, xmax, ymax</translation>
    </message>
    <message>
      <source>content</source>
      <translation>内容</translation>
    </message>
    <message>
      <source>convention</source>
      <translation>惯例</translation>
    </message>
    <message>
      <source>guess</source>
      <translation>推测</translation>
    </message>
    <message>
      <source>x, y</source>
      <translation>x, y</translation>
    </message>
    <message>
      <source>x, y, depth</source>
      <translation>x、y、深度</translation>
    </message>
    <message>
      <source>x, y, depth, visible</source>
      <translation>x、y、深度、可见性</translation>
    </message>
    <message>
      <source>x, y, visible</source>
      <translation>x, y, 可见性</translation>
    </message>
    <message>
      <source>xmin, xmax, ymin, ymax</source>
      <translation>xmin, xmax, ymin, ymax</translation>
    </message>
    <message>
      <source>xmin, ymin, width, height</source>
      <translation>xmin, ymin, 宽, 高</translation>
    </message>
    <message>
      <source>xmin, ymin, width, height, class</source>
      <translation>xmin, ymin, 宽, 高, 类别</translation>
    </message>
    <message>
      <source>xmin, ymin, xmax, ymax</source>
      <translation>xmin, ymin, xmax, ymax</translation>
    </message>
    <message>
      <source>xmin, ymin, xmax, ymax, class</source>
      <translation>xmin, ymin, xmax, ymax, 类别</translation>
    </message>
    <message>
      <source>y, x</source>
      <translation>y, x</translation>
    </message>
    <message>
      <source>y, x, visible</source>
      <translation>y, x, 可见性</translation>
    </message>
    <message>
      <source>ymin, xmin, ymax, xmax</source>
      <translation>ymin, xmin, ymax, xmax</translation>
    </message>
    <message>
      <source>yours</source>
      <translation>自定义</translation>
    </message>
  </context>
  <context>
    <name>_Classes</name>
    <message>
      <source>{0}: class {1}</source>
      <translation>{0}：类别 {1}</translation>
    </message>
  </context>
  <context>
    <name>_Model</name>
    <message>
      <source>(no value)</source>
      <translation>（无值）</translation>
    </message>
    <message>
      <source>Findings and tags</source>
      <translation>问题和标记</translation>
    </message>
    <message>
      <source>Its meaning is a guess: {0}</source>
      <translation>其含义为推测：{0}</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>box</source>
      <translation>框</translation>
    </message>
    <message>
      <source>guess · {0}</source>
      <translation>推测 · {0}</translation>
    </message>
    <message>
      <source>hidden</source>
      <translation>不可见</translation>
    </message>
    <message>
      <source>no kind</source>
      <translation>无类型</translation>
    </message>
    <message>
      <source>person</source>
      <translation>人物</translation>
    </message>
    <message>
      <source>record</source>
      <translation>记录</translation>
    </message>
    <message>
      <source>unlabelled</source>
      <translation>未标注</translation>
    </message>
    <message>
      <source>visible</source>
      <translation>可见</translation>
    </message>
    <message>
      <source>{0}
Click to sort by it</source>
      <translation>{0}
单击以按此列排序</translation>
    </message>
    <message>
      <source>{0}, {1:,} steps</source>
      <translation>{0}，{1:,} 步</translation>
    </message>
  </context>
  <context>
    <name>_Pair</name>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Pick a name, or type one</source>
      <translation>选择或输入名称</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove this row</source>
      <translation>删除此行</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>What goes with the name</source>
      <translation>与名称对应的内容</translation>
    </message>
  </context>
</TS>
